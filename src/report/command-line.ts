import { CONTROL_CHARACTERS, escapeControls } from "../core/format.ts";
import { redactCredentials } from "../runtime/queue/redact.ts";

const CONTROL_SEQUENCES = new RegExp(`${CONTROL_CHARACTERS.source}+`, "gu");

/** Quotes `word` as one argument of a POSIX shell. It prefers double quotes, which Windows shells also accept. */
export function quoteShellWord(word: string): string {
  if (/^[\w%+,./:@-]+$/.test(word)) return word;
  if (escapeControls(word) === word && !/["$`\\!]/.test(word)) return `"${word}"`;
  // A page cannot show control characters, so they are written as hexadecimal byte escapes.
  const escapeBytes = (controls: string): string => `'$'${encodeURIComponent(controls).replaceAll("%", "\\x")}''`;
  return `'${word.replaceAll("'", "'\\''").replace(CONTROL_SEQUENCES, escapeBytes)}'`;
}

/** The shell command line for `args`, with the credentials in URLs redacted. */
export function formatCommandLine(args: readonly string[]): string {
  return ["credal", ...args.map(redactCredentials)].map(quoteShellWord).join(" ");
}
