import { createArgumentError } from "../core/errors.ts";
import { sumByRule } from "../engine/operators/weighted-sums.ts";
import { scanSequence } from "../engine/scan.ts";
import { RuleLayout } from "../rules/layout.ts";
import type { RuleSet } from "../rules/rule-set.ts";
import type { ColumnPartitioner } from "../rules/terms/columns.ts";
import type { Series, TableSource } from "../tables/table-source.ts";
import type { CountedTrials, Provenance } from "./counted.ts";
import { countJob, createJob } from "./job.ts";
import type { EstimateOptions, Settings } from "./options.ts";
import { createRuleSet, createSettings } from "./options.ts";
import type { Shard } from "./pooling.ts";
import { poolShards } from "./pooling.ts";

function createWindowlessSettings(options: EstimateOptions, ruleSet: RuleSet, trialCount: number): Settings {
  const unsupported = (["windows", "windowStart", "trace"] as const).find((name) => options[name] !== undefined);
  if (unsupported === undefined) return createSettings(options, ruleSet, trialCount);
  throw createArgumentError(
    unsupported,
    "none, since pooled groups and counts are not one sequence",
    options[unsupported],
  );
}

export function createSeriesRuleSet(
  table: TableSource,
  { sequence, partitionColumn: columns }: Series,
  options: EstimateOptions,
): RuleSet {
  const rules = options.rules ?? (table.data.counts ? [] : undefined);
  return createRuleSet({ rules }, table.outcomes, sequence.trialCount, columns);
}

/** Counts consecutive rows of a table, each of which is one trial or a count of trials. */
export function countSeries(
  table: TableSource,
  { sequence, gatherValues }: Series,
  ruleSet: RuleSet,
  options: EstimateOptions,
  provenance: Provenance,
): CountedTrials {
  const { counts, outcomes } = table.data;
  if (!counts) return countJob(createJob(sequence, ruleSet, options, provenance), options.onProgress);
  const settings = createWindowlessSettings(options, ruleSet, sequence.trialCount);
  const layout = new RuleLayout(ruleSet, sequence.trialCount);
  const hits = gatherValues(counts.hits);
  const sizes = gatherValues(counts.of);
  const sums = sumByRule(sequence, layout, outcomes.symbolCount, (row, target, offset) => {
    const isMissing = Number.isNaN(hits[row]);
    target[offset] = isMissing ? 0 : sizes[row] - hits[row];
    target[offset + 1] = isMissing ? 0 : hits[row];
    if (outcomes.symbolCount > 2) target[offset + 2] = isMissing ? sizes[row] : 0;
  });
  return { settings, snapshot: { layout, counts: sums, ranges: new Float64Array(0) }, provenance };
}

/** Position and history restart in each group, while the cells of a column are those of the whole table. */
function countPooledGroups(table: TableSource, options: EstimateOptions, provenance: Provenance): CountedTrials {
  const { groupStarts: starts } = table.data.rowOrder;
  const { outcomes } = table;
  const partitionTable = table.getSeries().partitionColumn;
  const maxLength = starts.reduce((max, start, index) => Math.max(max, start - (starts[index - 1] ?? 0)), 0);
  const settings = createWindowlessSettings(
    options,
    createRuleSet(options, outcomes, maxLength, partitionTable),
    maxLength,
  );
  const countGroup = (group: number): Shard => {
    const { sequence } = table.getSeries(group);
    const partitionGroup: ColumnPartitioner = (atom) => ({
      ...partitionTable(atom),
      codes: partitionTable(atom).codes.subarray(starts[group]),
    });
    const ruleSet = createRuleSet(options, outcomes, sequence.trialCount, partitionGroup);
    const [{ layout, counts }] = scanSequence(sequence, createJob(sequence, ruleSet, options).plan);
    options.onProgress?.({ done: starts[group + 1], total: starts[starts.length - 1] });
    return { layout, counts, sequence };
  };
  const shards = starts
    .keys()
    .take(starts.length - 1)
    .map(countGroup);
  return { settings, snapshot: poolShards(settings, maxLength, shards), provenance };
}

/** Counts a whole table. If it has groups, they are pooled. */
export function countTable(table: TableSource, options: EstimateOptions): CountedTrials {
  const { groups, counts } = table.data;
  const provenance = {
    ...table.provenance,
    ...(groups && { pooled: groups.length }),
    unusedColumns: table.unusedColumns,
  };
  if (groups && !counts) return countPooledGroups(table, options, provenance);
  const series = table.getSeries();
  return countSeries(table, series, createSeriesRuleSet(table, series, options), options, provenance);
}
