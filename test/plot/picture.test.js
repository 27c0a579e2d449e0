import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";

// `vitest run test/plot/picture --update` draws it again.
test("the manual's picture is what its sample draws", async () => {
  const [, sample] = readFileSync("docs/plots.md", "utf8").match(/^```js\n([\s\S]*?)^```/m);
  const svg = execFileSync(process.execPath, ["--input-type=module"], { input: `${sample}console.log(svg);` });
  await expect(String(svg)).toMatchFileSnapshot("../../docs/images/never-settles.svg");
}, 30_000);
