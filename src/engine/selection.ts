import { validateInteger } from "../core/validation.ts";
import type { RuleGroup } from "../rules/group.ts";
import type { RuleLayout } from "../rules/layout.ts";
import type { ResourceSpec, StatefulResource, Term } from "../rules/term.ts";
import type { StateMapper } from "../wasm/automaton.ts";
import type { Block } from "../wasm/block.ts";
import { KEY_TILE_LENGTH, Keys } from "../wasm/keys.ts";
import { Mask } from "../wasm/mask.ts";
/** Computes which trials of the block the rules select: a mask for one rule, or a mask and keys for a whole group. */
export class RuleSelection {
  readonly #block: Block;
  readonly #layout: RuleLayout;
  readonly #mask: Mask;
  readonly #keys: Keys;
  readonly #resources = new Map<unknown, unknown>();
  /** In the order of the rules, which is the order of saved states. */
  readonly #statefulResources: StatefulResource[];

  /** `getOverallCounts` returns the counts of `all` before the block. */
  constructor(block: Block, layout: RuleLayout, getOverallCounts: () => Float64Array) {
    this.#block = block;
    this.#layout = layout;
    this.#mask = new Mask(block);
    this.#keys = new Keys(block);
    const getResource = <Resource>({ key, create }: ResourceSpec<Resource>): Resource =>
      this.#resources.getOrInsertComputed(key, () => create({ block, getOverallCounts, getResource })) as Resource;
    for (const { terms } of layout.ruleSet.groups) {
      for (const { resource } of terms) {
        if (resource) getResource(resource);
      }
    }
    this.#statefulResources = [...this.#resources.values()].filter(
      (resource): resource is StatefulResource => "advanceState" in (resource as object),
    );
  }

  #getResource({ resource }: Term): unknown {
    return resource && this.#resources.get(resource.key);
  }

  /**
   * Returns the address of a mask of the indices from `from` up to `to` that satisfy every term. Any cell satisfies a
   * partition. The mask is valid until the next call.
   */
  computeMask(terms: readonly Term[], from = 0, to: number = this.#block.length): number {
    const block = this.#block;
    const mask = this.#mask;
    let first = from;
    let last = to;
    for (const { start, end } of terms) {
      first = Math.max(first, block.clampPosition(start));
      last = Math.min(last, block.clampPosition(end));
    }
    mask.selectRange(first, last);
    if (first < last) for (const term of terms) term.restrictMask(mask, this.#getResource(term));
    return mask.address;
  }

  /** Calls `visit` with the addresses of the keys, the mask and the symbols of each tile from `from` up to `to`. */
  forEachKeyTile(
    group: RuleGroup,
    from: number,
    to: number,
    visit: (keys: number, mask: number, trialCount: number, symbols: number) => void,
  ): void {
    const keys = this.#keys;
    const mask = this.computeMask(group.terms, from, to);
    const symbols = this.#block.getBytesAddress();
    for (let start = from & ~63; start < to; start += KEY_TILE_LENGTH) {
      keys.resetTile(start, Math.min(KEY_TILE_LENGTH, to - start));
      for (const partition of group.partitions) {
        partition.appendKey(keys, partition.countCells(this.#layout.trialCount), this.#getResource(partition));
      }
      visit(keys.address, mask + start / 8, keys.length, symbols + start);
    }
  }

  /** Call this before the block advances. */
  advanceStates(): void {
    for (const resource of this.#statefulResources) resource.advanceState(this.#mask);
  }

  /** A mapper for each automaton, or none if any has too many states. */
  createStateMappers(): StateMapper[] {
    const mappers = this.#statefulResources.map((resource) => resource.createStateMapper());
    return mappers.every((mapper) => mapper !== undefined) ? mappers : [];
  }

  getStates(): number[] {
    return this.#statefulResources.map(({ state }) => state);
  }

  setStates(states: readonly number[]): void {
    this.#statefulResources.forEach((resource, index) => {
      resource.state = validateInteger("automaton: state", states[index], 0, resource.stateCount - 1, "INVALID_FILE");
    });
  }
}
