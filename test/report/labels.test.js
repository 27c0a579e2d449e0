import { parseHTML } from "linkedom";
import { expect, test } from "vitest";
import { calibrate, estimate, natures, study } from "../../src/index.ts";
import { estimateFile } from "../../src/io.ts";
import { plotDetection, plotFunnel, plotStudy } from "../../src/plot.ts";
import { renderReport } from "../../src/report/report.ts";
import { parseSvg } from "../plot/support.js";

const rain = Array.from({ length: 600 }, (_, index) => (index % 3) / 2);

test("the verdict, the discoveries and the plots name a comparison", () => {
  const result = estimate({ rain }, { outcome: "rain>0", trace: 5 });
  expect(String(result)).toContain("the true interval of P(rain>0) contains");
  expect(result.discoveries[0].description).toMatch(/^P\(rain>0\) /);
  expect(renderReport(result, [])).not.toContain("P(true)");
  expect(parseSvg(plotFunnel(result, { event: false })).text).toContain("P(not rain>0) under each rule");
});

test("a comparison is named for an array and for a file of one column, and a boolean column is not one", async () => {
  const options = { rules: "periods(3)" };
  expect(String(estimate(rain, { outcome: ">0", ...options }))).toContain("P(value>0)");
  const { result } = await estimateFile(Buffer.from(rain.join("\n")), { outcome: "value>0", ...options });
  expect(String(result)).toContain("P(value>0)");
  expect(String(estimate({ wet: rain.map(Boolean) }, { outcome: "wet", ...options }))).toContain("P(true)");
});

test("a calibration names a comparison", () => {
  const table = { rain, chance: rain.map(() => 0.1) };
  expect(String(calibrate(table, { outcome: "rain>0", forecast: "chance" }))).toContain("P(rain>0)");
  expect(String(calibrate({ rain }, { outcome: "rain>0", set: "uniform" }))).toMatch(/^.*P\((not )?rain>0\) is/);
});

test("a grouped report names the comparison, and rounds each group's share of alpha", () => {
  const table = { rain, city: rain.map((_, index) => Math.floor(index / 12.5)) };
  const html = renderReport(estimate(table, { outcome: "rain>0", group: "city", rules: "periods(2)" }), []);
  expect(new Set(html.match(/alpha = [\d.]*\d/g))).toEqual(new Set(["alpha = 0.05", "alpha = 0.00104"]));
  expect(html).toContain("P(rain&#62;0)");
  expect(html).not.toContain("P(true)");
});

test("a report's figures have every line of the printed text, with its tables as cells", () => {
  const result = estimate({ rain }, { outcome: "rain>0", rules: "periods(3)" });
  const { document } = parseHTML(renderReport(result, []));
  const getLines = (selector) =>
    [...document.querySelectorAll(selector)].flatMap((node) => node.textContent.split("\n"));
  const lines = String(result).split("\n").filter(Boolean);
  const cells = lines.filter((line) => line.startsWith(" ")).flatMap((line) => line.trim().split(/ {2,}/));
  expect(getLines("table:not(:first-of-type) :is(th, td)").filter(Boolean)).toEqual(cells);
  expect([...document.querySelectorAll("table:last-of-type td")].map((cell) => cell.dataset.label)).toEqual([
    "",
    "raw",
    "Walley-Fine",
    "combined",
  ]);
  expect(getLines("h1, p")).toEqual(expect.arrayContaining(lines.filter((line) => !line.startsWith(" "))));
});

test("a study with one length draws its bands as bars", async () => {
  const result = await study({
    natures: natures.periodic(0.6, 0.4),
    rules: "periods(2)",
    trials: [2000],
    replications: 20,
  });
  const getBarHeights = (svg) =>
    parseSvg(svg)
      .selectAll('[stroke-width="18"] line')
      .map((line) => Math.abs(line.getAttribute("y1") - line.getAttribute("y2")));
  expect(getBarHeights(plotStudy(result)).filter((height) => height > 2)).toHaveLength(6);
  expect(getBarHeights(plotDetection(result))[0]).toBeGreaterThan(10);
});
