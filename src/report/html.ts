// HTML fragments of a report. Text arguments are escaped; `attributes`, `svgs` and `fragments` are trusted markup.
import { parseColumns } from "../core/print.ts";
import { sanitizeText } from "../plot/text-layout.ts";
import { RESULT_STYLE } from "./style.ts";

const STYLE = `
body { margin: 0 auto; padding: 16px; max-width: 1232px; font: 16px/1.45 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { font-size: 1.3em; }
h2 { font-size: 1.1em; margin-top: 1.8em; }
h3 { font-size: 1em; }
`;

function escapeHtml(text: string): string {
  return sanitizeText(text).replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function renderElement(name: string, text: string, attributes = ""): string {
  return `<${name}${attributes}>${escapeHtml(text)}</${name}>`;
}

/** Each cell carries its column's heading, which a narrow viewport shows in place of the header. */
export function renderTable(header: readonly string[], rows: readonly (readonly string[])[]): string {
  const labels = header.map((heading) => ` data-label="${escapeHtml(heading).replaceAll('"', "&#34;")}"`);
  const headerRow = `<tr>${header.map((heading) => renderElement("th", heading)).join("")}</tr>`;
  const bodyRows = rows.map(
    (cells) => `<tr>${cells.map((cell, column) => renderElement("td", cell, labels[column])).join("")}</tr>`,
  );
  return `<table class="figures">${[headerRow, ...bodyRows].join("\n")}</table>`;
}

/** A line of a printed table is indented, and has two spaces between its cells. */
const TABLE_LINES = /((?:^ +\S.* {2}\S.*\n?|^ {3,}\S.*\n?)+)/m;

/** Renders each table of a result's text as a table, and each other run of lines as a paragraph. */
export function renderPrintedText(text: string): string[] {
  return text.split(TABLE_LINES).flatMap((part, index) => {
    if (index % 2 === 0) return (part.match(/\S.*(?:\n.*\S.*)*/g) ?? []).map((block) => renderElement("p", block));
    const [header, ...rows] = parseColumns(part.trimEnd().split("\n"));
    return renderTable(header, rows);
  });
}

export function renderPlots(svgs: readonly string[]): string {
  return `<div class="plots">${svgs.join("\n")}</div>`;
}

/** A page that can run no script and load nothing. */
export function renderPage(title: string, fragments: readonly string[]): string {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
${renderElement("title", title)}
<style>${STYLE}${RESULT_STYLE}</style>
</head>
<body>
<main>
${fragments.join("\n")}
</main>
</body>
</html>
`;
}
