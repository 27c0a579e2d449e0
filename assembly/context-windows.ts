// Refines the windows of contexts of every depth in one radix sort of the block. The sort is a binary tree over the bits
// of the preceding symbols, latest first, and it descends only toward the rules that were added.
import {
  createBitRecords,
  createByteRecords,
  extractSymbols,
  initializePartitionTable,
  partitionRecords,
  RecordFormat,
} from "./context-sort";
import { countSelected, refineRule, Windows } from "./windows";

/** The value of a node that has no rule to refine, but a descendant that has one. */
const ANCESTOR: i32 = -1;
const TABLE_BYTES: usize = 256 * 16;
/** Each buffer has this many bytes after its capacity, for the overruns of vectors. */
const PADDING_BYTES: u32 = 192;

@unmanaged
export class ContextTree extends RecordFormat {
  windows: Windows;
  partitionTable: usize;
  /** Node n has the children 2n and 2n + 1. Each holds a rule, `ANCESTOR` or 0. */
  nodes: usize;
  nodeCount: u32;
  /** The 16-bit node of each context, in order of depth. The least significant digit of a context is the latest symbol. */
  contextNodes: usize;
  /** Two buffers of records, and one for the symbols of a rule. */
  records: usize;
  scratch: usize;
  symbols: usize;
}

/** `capacity` is the most trials in a block. */
export function getContextTreeSize(symbolBits: u32, depth: u32, capacity: u32): usize {
  return 64 + TABLE_BYTES + 5 * (capacity + PADDING_BYTES) + 6 * (2 << (depth * symbolBits));
}

/** `tree` is the address of `getContextTreeSize` bytes. No trial may be missing. */
export function initializeContextTree(
  tree: ContextTree,
  windows: Windows,
  symbolBits: u32,
  depth: u32,
  capacity: u32,
): void {
  assert(offsetof<ContextTree>() <= 64, "initializeContextTree: the fields must fit in 64 bytes");
  assert(depth >= 1 && (depth + 1) * symbolBits <= 16, "initializeContextTree: depth + 1 symbols must fit in 16 bits");
  const streamBytes = capacity + PADDING_BYTES;
  tree.symbolBits = symbolBits;
  tree.depth = depth;
  tree.upperBits = max<u32>((depth + 1) * symbolBits, 8) - 8;
  tree.upperOffset = streamBytes;
  tree.windows = windows;
  tree.partitionTable = changetype<usize>(tree) + 64;
  tree.records = tree.partitionTable + TABLE_BYTES;
  tree.scratch = tree.records + 2 * streamBytes;
  tree.symbols = tree.scratch + 2 * streamBytes;
  tree.nodes = tree.symbols + streamBytes;
  tree.nodeCount = 2 << (depth * symbolBits);
  tree.contextNodes = tree.nodes + (tree.nodeCount << 2);
  initializePartitionTable(tree.partitionTable);
  memory.fill(tree.nodes, 0, tree.nodeCount << 2);
  store<u16>(tree.contextNodes, 1);
  for (let parents = tree.contextNodes, end = parents + 2; depth > 0; depth--) {
    let cursor = end;
    for (let oldest: u32 = 0; oldest < windows.tracks.symbolCount; oldest++) {
      for (let parent = parents; parent < end; parent += 2, cursor += 2)
        store<u16>(cursor, ((<u32>load<u16>(parent)) << symbolBits) | oldest);
    }
    parents = end;
    end = cursor;
  }
}

/** `records` and `scratch` each have capacity for `count` records, and nothing after those is in use. */
function visitNode(tree: ContextTree, node: u32, records: usize, scratch: usize, count: u32): void {
  const nodes = tree.nodes;
  while (true) {
    const rule = load<i32>(nodes + (node << 2));
    store<i32>(nodes + (node << 2), 0);
    if (rule != ANCESTOR) {
      // The first trials of a sequence have no full context. They are sorted too, but the rule's counts exclude them.
      const length = countSelected(tree.windows, rule);
      extractSymbols(records + count - length, length, tree.symbolBits, tree.symbols);
      refineRule(tree.windows, rule, tree.symbols, tree.symbolBits == 1, tree.symbols);
    }
    const child = node << 1;
    if (child >= tree.nodeCount || load<u64>(nodes + (child << 2)) == 0) return;
    const oneCount = partitionRecords(tree, records, count, 31 - clz(node), tree.partitionTable, scratch);
    if (load<i32>(nodes + (child << 2))) visitNode(tree, child, records, scratch + oneCount, count - oneCount);
    if (!load<i32>(nodes + (child << 2), 4)) return;
    const freed = records;
    node = child + 1;
    records = scratch;
    scratch = freed;
    count = oneCount;
  }
}

/** Refines the rules that were added, and removes them. `source` is the plane of a coin's block, or else its bytes. */
export function refineContexts(tree: ContextTree, source: usize, trialCount: u32): void {
  if (!load<i32>(tree.nodes, 4)) return;
  if (tree.symbolBits == 1) createBitRecords(tree, source, trialCount, tree.records);
  else createByteRecords(tree, source, trialCount, tree.records);
  visitNode(tree, 1, tree.records, tree.scratch, trialCount);
}

/** Adds the `ruleCount` contexts of `depth` in `rules` to the next `refineContexts`. Rule `offset` is context 0. */
export function addContextRules(
  tree: ContextTree,
  rules: usize,
  ruleCount: u32,
  offset: u32,
  depth: u32,
  source: usize,
  trialCount: u32,
): void {
  assert(depth >= 1 && depth <= tree.depth, "addContextRules: depth must be from 1 to that of the tree");
  const nodes = tree.nodes;
  let firstContext: u32 = 0;
  for (; depth > 0; depth--) firstContext = firstContext * tree.windows.tracks.symbolCount + 1;
  for (const end = rules + (ruleCount << 2); rules < end; rules += 4) {
    const rule = load<u32>(rules);
    let node = <u32>load<u16>(tree.contextNodes + ((firstContext + rule - offset) << 1));
    // Contexts of an event can select the same trials as contexts of the outcomes.
    if (load<i32>(nodes + (node << 2)) > 0) refineContexts(tree, source, trialCount);
    store<u32>(nodes + (node << 2), rule);
    for (node >>= 1; node > 0 && !load<i32>(nodes + (node << 2)); node >>= 1) store<i32>(nodes + (node << 2), ANCESTOR);
  }
}
