import type { Counts } from "../core/counts.ts";
import { CredalError, createArgumentError } from "../core/errors.ts";
import { formatInteger } from "../core/format.ts";
import type { TrackedGambles } from "../core/tracked-gambles.ts";
import { RuleLayout } from "../rules/layout.ts";
import { RuleSet } from "../rules/rule-set.ts";
import type { ScanExtension } from "./operator.ts";
import type { Snapshot } from "./snapshot.ts";
import { sumObserved } from "./snapshot.ts";

/** The most numbers that the counts and windows of a whole trace may hold, which is 1 GiB. */
const MAX_TRACE_VALUES = 2 ** 27;

/** The validated options that decide the counts and the windows. */
export interface ScanSettings {
  readonly ruleSet: RuleSet;
  readonly tracks: TrackedGambles;
  readonly windows: "sequence" | "rules";
  readonly windowStart: number | ((observedCount: number) => number) | undefined;
}

/** Where the window over `observedCount` trials starts. It always contains the last of them. */
export function getWindowStart({ windowStart }: Pick<ScanSettings, "windowStart">, observedCount: number): number {
  if (observedCount === 0) return 0;
  // Up to 2^50, a rounded square root is an integer only for a square.
  const start =
    typeof windowStart === "function" ? windowStart(observedCount) : (windowStart ?? Math.sqrt(observedCount));
  if (typeof start !== "number" || Number.isNaN(start)) {
    throw createArgumentError(`windowStart(${observedCount})`, "a number", start);
  }
  return Math.min(Math.max(Math.ceil(start), 1), observedCount);
}

/** What a scan has to find, whether on one thread or on many. */
export class ScanPlan<Settings extends ScanSettings = ScanSettings> {
  readonly settings: Settings;
  /** The ascending positions that need a snapshot. The last is the end of the sequence. */
  readonly snapshotPositions: readonly number[];
  readonly trialCount: number;
  readonly layout: RuleLayout;
  /** The number of leading rules that have windows. */
  readonly windowRuleCount: number;
  /** A window's start depends on the number of trials that its rule observes, which may need a pass of its own. */
  readonly needsCountPass: boolean;
  /** No window starts after this observed count. */
  readonly maxWindowStart: number;

  readonly extension: ScanExtension | undefined;
  #windowLayout: RuleLayout | undefined;

  constructor(settings: Settings, snapshotPositions: readonly number[], extension?: ScanExtension) {
    this.extension = extension;
    const { ruleSet, windows, tracks } = settings;
    const { outcomes } = ruleSet;
    const trialCount = snapshotPositions[snapshotPositions.length - 1];
    this.settings = settings;
    this.snapshotPositions = snapshotPositions;
    this.trialCount = trialCount;
    this.layout = new RuleLayout(ruleSet, trialCount);
    this.windowRuleCount = windows === "rules" ? this.layout.ruleCount : 1;
    this.needsCountPass = windows === "rules" || outcomes.symbolCount > outcomes.count;
    this.maxWindowStart = getWindowStart(settings, trialCount);
    const snapshotLength =
      this.layout.counterCount + 2 * this.windowRuleCount * tracks.count + (extension?.stateLength ?? 0);
    const maxCount = Math.floor(MAX_TRACE_VALUES / snapshotLength);
    if (snapshotPositions.length > Math.max(maxCount, 1)) {
      const message = `expected at most ${formatInteger(maxCount)} positions with these rules, got ${formatInteger(snapshotPositions.length)}`;
      throw new CredalError("LIMIT_EXCEEDED", message, "trace");
    }
  }

  /** The rules that have windows. */
  get windowLayout(): RuleLayout {
    const { windows, ruleSet } = this.settings;
    this.#windowLayout ??=
      windows === "rules" ? this.layout : new RuleLayout(new RuleSet([], ruleSet.outcomes, 0), this.trialCount);
    return this.#windowLayout;
  }

  /** Where each window opens, as [snapshot][rule]. `counts` holds those at each snapshot, if `needsCountPass`. */
  computeWindowStarts(counts?: readonly Float64Array[]): Float64Array {
    const { windowRuleCount: ruleCount, settings, snapshotPositions, maxWindowStart } = this;
    const { outcomes } = settings.ruleSet;
    const starts = new Float64Array(snapshotPositions.length * ruleCount);
    const getObservedCount = (snapshot: number, rule: number): number =>
      counts ? sumObserved(counts[snapshot], outcomes, rule) : snapshotPositions[snapshot];
    for (let snapshot = 0, index = 0; snapshot < snapshotPositions.length; snapshot++) {
      for (let rule = 0, previousCount = -1; rule < ruleCount; rule++, index++) {
        const observedCount = getObservedCount(snapshot, rule);
        // The phases of a period have at most two different counts.
        starts[index] = observedCount === previousCount ? starts[index - 1] : getWindowStart(settings, observedCount);
        previousCount = observedCount;
        if (starts[index] > maxWindowStart) throw this.#createDecreaseError(observedCount, this.trialCount);
        if (snapshot > 0 && starts[index] < starts[index - ruleCount])
          throw this.#createDecreaseError(getObservedCount(snapshot - 1, rule), observedCount);
      }
    }
    return starts;
  }

  #createDecreaseError(smallerCount: number, largerCount: number): CredalError {
    const [first, second] = [smallerCount, largerCount].map(
      (count) => `windowStart(${count}) = ${getWindowStart(this.settings, count)}`,
    );
    return new CredalError("INVALID_ARGUMENT", `must be non-decreasing, but ${first} and ${second}`, "windowStart");
  }

  /** Converts tables of the whole layout to a snapshot, which omits the rules that only later trials have. */
  createSnapshot(position: number, counts: Counts, ranges: Float64Array, extensionState?: unknown): Snapshot {
    const layout = this.layout.resizeTo(position);
    return {
      layout,
      extensionState,
      counts: layout.remapTable(counts, this.layout, layout.ruleSet.outcomes.symbolCount),
      ranges:
        this.settings.windows === "rules"
          ? layout.remapTable(ranges, this.layout, 2 * this.settings.tracks.count)
          : ranges,
    };
  }
}

/** Rejects a second pass whose counts differ from those of the first. */
export function validateRepeatedCounts(second: Float64Array, first: Float64Array): void {
  let index = 0;
  while (index < second.length && second[index] === first[index]) index++;
  if (index === second.length) return;
  const cause = "a custom rule, a custom nature or the source gave other answers the second time";
  throw new CredalError("INVALID_ARGUMENT", `the trials are read twice, and ${cause}`, "windows");
}
