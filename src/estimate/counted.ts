import { CredalError } from "../core/errors.ts";
import { formatInteger } from "../core/format.ts";
import { countMissing, sumObserved } from "../engine/snapshot.ts";
import type { Analysis } from "../search/analysis.ts";
import type { SearchedSnapshot } from "../search/search-result.ts";
import type { Settings } from "./options.ts";
/** What a result says about the input that it came from. */
export interface Provenance {
  readonly group?: string;
  readonly pooled?: number;
  readonly firstImpreciseAt?: number;
  readonly partial?: true;
  readonly warnings?: readonly string[];
  /** The columns that no option reads. */
  readonly unusedColumns?: readonly string[];
}

/** The output of counting any source, from which an estimate or a calibration is computed. */
export interface CountedTrials {
  readonly settings: Settings;
  readonly snapshot: SearchedSnapshot;
  /** A snapshot for each position of the `trace` option. */
  readonly trace?: readonly SearchedSnapshot[];
  readonly provenance?: Provenance;
  /** The analysis of `snapshot`, if it is already known. */
  readonly analysis?: Analysis;
}

/** Returns the number of observed trials, which must be positive. */
export function validateObservedCount({ snapshot: { counts }, settings: { tracks } }: CountedTrials): number {
  const observedCount = sumObserved(counts, tracks.outcomes);
  if (observedCount > 0) return observedCount;
  const missingCount = formatInteger(countMissing(counts, tracks.outcomes));
  throw new CredalError("NO_TRIALS", `expected an observed trial, but all ${missingCount} are missing`, "source");
}
