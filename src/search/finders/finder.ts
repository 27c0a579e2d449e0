// A finder proposes the best rules of one kind for one event. Its figures only rank rules, so they may be approximate.

import type { Outcomes } from "../../core/outcomes.ts";
import type { RuleDescription } from "../../rules/descriptions.ts";
import type { Sequence } from "../../sources/sequence.ts";
import type { PlaneAnalyzer } from "../../wasm/plane-analyzer.ts";
import type { Spectrum } from "../../wasm/spectrum.ts";
import type { Profile } from "../profile.ts";
import type { Reach } from "../reach.ts";
import type { SearchEvent } from "../settings.ts";

export interface FinderContext {
  /** Holds the plane of `event`. */
  readonly analyzer: PlaneAnalyzer;
  readonly event: SearchEvent;
  readonly outcomes: Outcomes;
  readonly reach: Reach;
  readonly sample: Sequence;
  /** The symbols of the sample, with the missing ones imputed. */
  readonly symbols: Uint8Array;
  readonly lagProfile: Profile;
  readonly periodProfile: Profile;
  /** The spectrum of the plane. The finder of lags consumes it, so it runs after that of cycles. */
  loadSpectrum(): Spectrum;
}

export interface Proposal {
  /** About the log likelihood ratio plus ln of the weight within the kind. */
  readonly score: number;
  /** As in a candidate. */
  readonly rules: readonly RuleDescription[];
  readonly logWeight: number;
  /** The name of the partition that holds the rules, if a fixed family can have it. */
  readonly partitionName?: string;
}

/** Returns proposals whose score exceeds `minScore`. */
export type Finder = (context: FinderContext, minScore: number) => Proposal[];
