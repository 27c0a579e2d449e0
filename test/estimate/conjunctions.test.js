import { expect, test } from "vitest";
import { estimate } from "../../src/index.ts";
import { checkFamily, FAMILIES } from "./conjunction-properties.js";

test.each(Object.keys(FAMILIES))("%s have the counts of their definitions", (name) =>
  checkFamily(name, 3, 30_000, [2, 2, 3]),
);

test.for([
  ["range(100,200) & contexts(4)", 100],
  ["lag(20,a) & contexts(4)", 280],
])("with one outcome, every depth of %s selects the same trials", ([rules, selectedCount]) => {
  const { rules: counted } = estimate(new Array(300).fill("a"), { rules });
  expect(counted.map(({ selected }) => selected)).toEqual([300, ...new Array(4).fill(selectedCount)]);
});
