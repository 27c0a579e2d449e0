import { createArgumentError } from "../core/errors.ts";
import { escapeControls } from "../core/format.ts";
import type { Label } from "../core/outcomes.ts";
import { parsePlainNumber } from "./numbers.ts";

export type ComparisonOperator = ">" | ">=" | "<" | "<=" | "=" | "!=";

/** A predicate on a cell. Text supports only equality and inequality. */
export type Comparison =
  | { readonly operator: ComparisonOperator; readonly value: number }
  | { readonly operator: "=" | "!="; readonly value: string };

export interface OutcomeExpression {
  readonly column: string;
  readonly comparison?: Comparison;
}

const EXPRESSION_PATTERN = /^("[^"]*"|.*?)\s*(?:(>=|<=|==|!=|>|<|=)\s*(.*))?$/s;

/** The column that a text such as `weather` or `precipitation>0` names, whether or not the rest is valid. */
export function parseOutcomeColumn(text: string): string {
  return stripQuotes(matchExpression(text)[1]);
}

/** Parses `COLUMN` or `[COLUMN] OPERATOR VALUE`. A value in quotes is text, even if it looks like a number. */
export function parseOutcomeExpression(text: string): OutcomeExpression {
  const [, name, operatorText, operand] = matchExpression(text);
  const column = stripQuotes(name);
  if ((column === "" && !operatorText) || operand === "" || /^[<>=]/.test(operand ?? "")) {
    throw createArgumentError("outcome", 'a column, or a comparison such as "rain>0" with >, >=, <, <=, = or !=', text);
  }
  if (operatorText === undefined) return { column };
  const operator = (operatorText === "==" ? "=" : operatorText) as ComparisonOperator;
  const number = parsePlainNumber(operand);
  if (number !== undefined) return { column, comparison: { operator, value: number } };
  if (operator === "=" || operator === "!=") return { column, comparison: { operator, value: stripQuotes(operand) } };
  throw createArgumentError("outcome", `a number such as 0.5 after ${operator}`, operand);
}

/** The printable text of the option `outcome`, if it is a comparison whose results are `labels`. */
export function formatComparison(outcome: string | undefined, labels: readonly Label[]): string | undefined {
  if (outcome === undefined || labels.length !== 2 || labels.some((label) => typeof label !== "boolean"))
    return undefined;
  const [text, column, operator] = matchExpression(outcome);
  return operator ? escapeControls(`${column ? "" : "value"}${text}`) : undefined;
}

/** The expression that is true where `column` has the cell `text`. */
export function formatEquality(column: string, text: string): string {
  return `${/[<>=]/.test(column) ? `"${column}"` : column}=${/^[<>="']/.test(text) ? `"${text}"` : text}`;
}

function matchExpression(text: string): RegExpExecArray {
  // Every text matches, as a column name if nothing else.
  return EXPRESSION_PATTERN.exec(text.trim()) as RegExpExecArray;
}

function stripQuotes(text: string): string {
  return /^(["']).*\1$/s.test(text) ? text.slice(1, -1) : text;
}
