import { computeLog } from "../core/elementary.ts";
import { createArgumentError } from "../core/errors.ts";
import type { TrackedGambles } from "../core/tracked-gambles.ts";
import type { Snapshot } from "../engine/snapshot.ts";
import { countMissing, countObserved } from "../engine/snapshot.ts";
import type { Certificate } from "./certificate.ts";
import { certifyGamble } from "./certificate.ts";
import { RuleStatistics } from "./rule-statistics.ts";
import { computeLogSplitEvidence } from "./split-test.ts";
export const TESTS = ["certificate", "split", "combined"] as const;

/** The validated options that turn counts into a verdict. */
export interface TestSettings {
  readonly tracks: TrackedGambles;
  readonly alpha: number;
  readonly test: (typeof TESTS)[number];
}

export interface Verdict {
  readonly imprecise: boolean;
  readonly logPValue: number;
  /** By track. A track that is absent has nothing to certify. */
  readonly certificates: ReadonlyMap<number, Certificate>;
  /** How many trials each rule selected, excluding the missing ones. */
  readonly observedCounts: Float64Array;
}

/** The level at which intervals are certified. The combined test gives the certificate half of alpha. */
export function getCertificateAlpha({ alpha, test }: TestSettings): number {
  return test === "combined" ? alpha / 2 : alpha;
}

function runSplitTest({ layout, counts }: Snapshot, { tracks: { outcomes }, alpha }: TestSettings): Verdict {
  if (countMissing(counts, outcomes) > 0) {
    throw createArgumentError(
      "test",
      '"certificate", since the split test is not valid with missing outcomes',
      "split",
    );
  }
  const logPValue = Math.min(0, -computeLogSplitEvidence(counts, layout.computePenalties(), outcomes.count));
  const observedCounts = countObserved(counts, layout.ruleCount, outcomes);
  return { imprecise: logPValue <= computeLog(alpha), logPValue, certificates: new Map(), observedCounts };
}

function runCertificateTest({ layout, counts }: Snapshot, settings: TestSettings): Verdict {
  const { tracks } = settings;
  const alpha = getCertificateAlpha(settings);
  const statistics = new RuleStatistics(layout, tracks);
  const certificates = new Map<number, Certificate>();
  let imprecise = false;
  let logPValue = 0;
  // The p-value covers every level up to 1.
  for (const track of statistics.findCandidateTracks(counts, 1)) {
    const { low, high } = statistics.loadTrack(track);
    const certificate = certifyGamble(low, high, alpha);
    certificates.set(track, certificate);
    if (tracks.outcomes.count === 2) certificates.set(0, complementCertificate(certificate));
    imprecise ||= certificate.bounds !== null;
    logPValue = Math.min(logPValue, certificate.logPValue);
  }
  return { imprecise, logPValue, certificates, observedCounts: statistics.getObservedCounts() };
}

/** For the combined test this is the certificate's half, which `combineVerdict` completes. */
export function computeVerdict(snapshot: Snapshot, settings: TestSettings): Verdict {
  return (settings.test === "split" ? runSplitTest : runCertificateTest)(snapshot, settings);
}

/** The certificate of 1 minus the gamble. */
export function complementCertificate({ bounds, logPValue }: Certificate): Certificate {
  return { bounds: bounds && [bounds[1], bounds[0]], logPValue };
}
