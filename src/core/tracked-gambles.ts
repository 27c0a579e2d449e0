import { computeLog } from "./elementary.ts";
import { CredalError } from "./errors.ts";
import { formatInteger } from "./format.ts";
import type { Outcomes } from "./outcomes.ts";
import { validateList } from "./validation.ts";
import { createThresholdIndicator, listThresholds } from "./value-grid.ts";

const MAX_DECLARED = 1024;
/** Scaled gambles this close differ only by rounding. */
const EQUALITY_TOLERANCE = 1e-12;

/** A gamble as `min + (max - min) * payoffs`, where the payoffs run from 0 to 1. */
export interface ScaledGamble {
  readonly min: number;
  readonly max: number;
  readonly payoffs: readonly number[];
}

export function scaleGamble(gamble: readonly number[]): ScaledGamble {
  const min = Math.min(...gamble);
  const max = Math.max(...gamble);
  return {
    min,
    max,
    payoffs: gamble.map((payoff) => (max > min ? (payoff - min) / (max - min) : 0)),
  };
}

/**
 * The gambles that get windows and certificates: first each outcome, then what the user declared, then the edges and thresholds of a grid. A track also serves
 * every gamble that is a multiple of it plus a constant, such as an event's complement.
 */
export class TrackedGambles {
  readonly outcomes: Outcomes;
  /** As declared, with events as lists of outcome indices. */
  readonly events: readonly (readonly number[])[];
  readonly gambles: readonly (readonly number[])[];
  /** The scaled payoffs of the tracks after the outcomes. */
  readonly declaredPayoffs: (readonly number[])[] = [];

  constructor(outcomes: Outcomes, events: unknown = [], gambles: unknown = []) {
    const eventList = validateList("events", events, "a list of events");
    const gambleList = validateList("gambles", gambles, "a list of gambles");
    if (eventList.length + gambleList.length > MAX_DECLARED) {
      throw new CredalError(
        "LIMIT_EXCEEDED",
        `events and gambles: expected at most ${formatInteger(MAX_DECLARED)} together`,
      );
    }
    const indicators = eventList.map((event, index) => outcomes.createIndicator(`events[${index}]`, event));
    this.outcomes = outcomes;
    this.events = indicators.map((indicator) => indicator.flatMap((payoff, outcome) => (payoff ? [outcome] : [])));
    this.gambles = gambleList.map((gamble, index) => outcomes.validateGamble(`gambles[${index}]`, gamble));
    const { grid } = outcomes;
    const gridGambles = grid
      ? [
          grid.lowerEdges,
          grid.upperEdges,
          ...listThresholds(grid).map((point) => createThresholdIndicator(grid, point)),
        ]
      : [];
    for (const { min, max, payoffs } of [...indicators, ...this.gambles, ...gridGambles].map(scaleGamble)) {
      if (max > min && !this.findTrack(payoffs)) this.declaredPayoffs.push(payoffs);
    }
  }

  get count(): number {
    return this.outcomes.count + this.declaredPayoffs.length;
  }

  /** The first track that needs a test of its own. A coin's outcome 0 is the complement of its outcome 1. */
  get firstTested(): number {
    return this.outcomes.count <= 2 ? 1 : 0;
  }

  /** -ln of the share of a rule's weight that each side of each tested track gets. */
  get sidePenalty(): number {
    return computeLog(2 * (this.count - this.firstTested));
  }

  /** The track whose payoffs are these, or, if `flipped`, 1 minus these. */
  findTrack(payoffs: readonly number[]): { track: number; flipped: boolean } | undefined {
    for (const flipped of [false, true]) {
      const target = flipped ? payoffs.map((payoff) => 1 - payoff) : payoffs;
      if (target.filter((payoff) => payoff !== 0).length === 1) return { track: target.indexOf(1), flipped };
      const index = this.declaredPayoffs.findIndex((declared) =>
        declared.every((payoff, outcome) => Math.abs(payoff - target[outcome]) <= EQUALITY_TOLERANCE),
      );
      if (index >= 0) return { track: this.outcomes.count + index, flipped };
    }
    return undefined;
  }
}
