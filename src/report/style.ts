import { PLOT_DARK_STYLE } from "../plot/colors.ts";

/** The style sheet of a result's sections, in a report and in the playground. It follows the system's color scheme. */
export const RESULT_STYLE = `
:root { color-scheme: light dark; color: light-dark(#1b1f24, #e6e9ed); background: light-dark(white, #15181c); }
pre { padding: 12px; border-radius: 6px; background: light-dark(#f3f4f6, #22272e); font-size: 13px; }
.command { white-space: pre-wrap; }
.discoveries { padding-left: 1.6em; }
.discoveries li + li { margin-top: 0.5em; }
.plots { display: flex; flex-wrap: wrap; align-items: start; gap: 16px; }
.plots svg { max-width: 100%; height: auto; }
table { border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums; }
th, td { padding: 4px 6px; border-bottom: 1px solid light-dark(#d0d5db, #444c56); text-align: right; }
th:first-child, td:first-child { text-align: left; }
.figures { margin-block: 12px; justify-self: start; }
.figures :is(th, td) { padding-inline: 8px; }
@media (max-width: 900px) {
  .figures, .figures tbody { display: block; justify-self: stretch; }
  .figures tr { display: flex; flex-wrap: wrap; gap: 0 14px; padding: 6px 0; border-bottom: 1px solid light-dark(#d0d5db, #444c56); }
  .figures tr:first-child, .figures td:empty { display: none; }
  .figures tr td { padding: 0; border: none; text-align: left; }
  .figures td:first-child { flex-basis: 100%; font-weight: 600; }
  .figures td::before { content: attr(data-label) " "; font-weight: normal; color: light-dark(#57606a, #9aa4af); }
}
${PLOT_DARK_STYLE}
`;
