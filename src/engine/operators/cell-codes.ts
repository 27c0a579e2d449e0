import type { Outcomes } from "../../core/outcomes.ts";
import { RuleGroup } from "../../rules/group.ts";
import { RuleLayout } from "../../rules/layout.ts";
import { RuleSet } from "../../rules/rule-set.ts";
import type { Term } from "../../rules/term.ts";
import type { Sequence } from "../../sources/sequence.ts";
import { Scanner } from "../scanner.ts";
/** A code below `codeCount` for each trial. */
export interface CellCodes {
  readonly codes: Uint32Array;
  readonly codeCount: number;
}

/** For each trial of `sequence`, 1 more than the index of the rule of the conjunction `terms` that selects it, or 0 if none does. */
export function computeCellCodes(sequence: Sequence, outcomes: Outcomes, terms: readonly Term[]): CellCodes {
  const { trialCount } = sequence;
  const group = new RuleGroup(terms);
  const layout = new RuleLayout(new RuleSet([], outcomes, trialCount).appendGroups([group]), trialCount);
  const codes = new Uint32Array(trialCount);
  using scanner = new Scanner(layout, { from: 0, to: trialCount });
  const { block, counter } = scanner;
  const processBlock = (): void => {
    const firstSymbol = block.getBytesAddress();
    counter.selection.forEachKeyTile(group, 0, block.length, (keysAddress, maskAddress, length, symbols) => {
      const keys = block.arena.viewWords(keysAddress, length);
      const mask = block.arena.viewBytes(maskAddress, length);
      const offset = block.position + symbols - firstSymbol;
      for (let index = 0; index < length; index++) {
        codes[offset + index] = (keys[index] + 1) & -((mask[index >> 3] >> (index & 7)) & 1);
      }
    });
  };
  scanner.startScan(sequence);
  const operator = scanner.addOperator({ ruleCount: 1, processBlock, getState: () => codes });
  scanner.advanceTo(trialCount);
  return { codes: operator.getState(), codeCount: layout.ruleCount };
}
