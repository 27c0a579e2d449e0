// Translates the library's references to options into the flags of the running command.
import type { Option } from "commander";
import type { CredalError } from "../core/errors.ts";
import { type OptionValue, replaceOptions } from "../core/option-text.ts";
import { quoteShellWord } from "../report/command-line.ts";

/** The options whose flag takes labels as a row of CSV. */
const LABEL_OPTIONS = new Set(["events", "given", "ignore", "missing", "outcomes", "recode"]);

let activeFlags: readonly Option[] = [];

/** Sets the flags of the running command. A reference to any other option is not translated. */
export function setActiveFlags(flags: readonly Option[]): void {
  activeFlags = flags;
}

function findFlag(optionName: string | undefined): Option | undefined {
  return activeFlags.find((flag) => flag.attributeName() === optionName);
}

function quoteCsvLabel(label: string): string {
  return /[",\r\n]/.test(label) ? `"${label.replaceAll('"', '""')}"` : label;
}

function formatFlag(optionName: string, value: OptionValue | undefined): string | undefined {
  const flag = findFlag(optionName);
  if (!flag || value === false) return undefined;
  if (value === undefined || flag.isBoolean()) return flag.long;
  const items = [value].flat().map(String);
  if (items.length === 0)
    return activeFlags.find((other) => other.negate && other.attributeName() === optionName)?.long;
  const fields = LABEL_OPTIONS.has(optionName) ? items.map(quoteCsvLabel) : items;
  // A list cannot hold an empty label, so each label then gets its own flag.
  const words = fields.includes("") ? fields : [fields.join(",")];
  return words.map((word) => `${flag.long} ${quoteShellWord(word)}`).join(" ");
}

/** Replaces each reference to an option in `message` by its flag, such as `--dates dmy`. */
export function translateOptions(message: string): string {
  return replaceOptions(message, formatFlag);
}

/** The message of `error`, which starts with a flag if its `argument` is an option of the running command. */
export function translateError({ argument = "", message }: CredalError): string {
  const flag = findFlag(argument);
  return translateOptions(flag ? `${flag.long}${message.slice(argument.length)}` : message);
}
