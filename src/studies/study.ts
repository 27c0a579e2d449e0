import { validateProgressListener } from "../core/progress.ts";
import { validateOptionKeys } from "../core/validation.ts";
import type { Executor } from "../runtime/executor.ts";
import { shouldUseThreads } from "../runtime/scheduling.ts";
import { createDesign, DESIGN_OPTIONS, type StudyOptions } from "./design.ts";
import type { GridPoint } from "./grid.ts";
import type { Study } from "./result.ts";
import { estimateStudyCost, runStudy } from "./run.ts";

/**
 * Replicates each nature under each family of rules, and reports how every estimator and the verdict behave as the
 * trials grow. Long work uses every core, with the same result bit for bit. Custom functions stay on this thread.
 *
 * @example
 * const result = await study({
 *   natures: [natures.iid(0.5), natures.periodic(0.6, 0.4)],
 *   rules: ["periods(2)", "periods(16), contexts(4)"],
 *   trials: [1e3, 1e4, 1e5],
 *   replications: 1000,
 * });
 * console.log(String(result));
 */
export async function study<Point extends GridPoint = GridPoint>(options: StudyOptions<Point>): Promise<Study> {
  validateOptionKeys("options", options, [...DESIGN_OPTIONS, "threads", "signal", "onProgress"]);
  const { signal, onProgress } = options;
  validateProgressListener(onProgress);
  const design = createDesign(options as StudyOptions);
  const runDesign = (executor?: Executor): Promise<Study> => runStudy(design, { executor, signal }, onProgress);
  const result = await (shouldUseThreads(options, estimateStudyCost(design))
    ? (await import("../runtime/threads.ts")).runWithThreads(options, runDesign)
    : runDesign());
  signal?.throwIfAborted();
  return result;
}
