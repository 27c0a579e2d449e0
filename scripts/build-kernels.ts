// Compiles the kernels into a TypeScript module that embeds them and declares their exports.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import asc from "assemblyscript/asc";

/** Compiles with the command-line arguments `args` of the compiler to `outputPath`. */
async function buildModule(args: readonly string[], outputPath: string): Promise<void> {
  const files = new Map<string, string | Uint8Array>();
  const { error } = await asc.main([...args, "--outFile", "kernels.wasm", "--bindings", "raw"], {
    stderr: process.stderr,
    writeFile: (name, contents) => void files.set(name, contents),
  });
  if (error) throw error;
  // A parameter whose type is an unmanaged class is an address.
  const declarations = (files.get("kernels.d.ts") as string).replaceAll(/__(Internref\d+|Record\d+<\w+>)/g, "number");
  const signatures = [...declarations.matchAll(/export function (\w+\(.*\): \w+;)/g)];
  const base64 = (files.get("kernels.wasm") as Uint8Array).toBase64();
  mkdirSync(dirname(outputPath), { recursive: true });
  writeFileSync(
    outputPath,
    `export interface Kernels {\n${signatures.map((match) => `  ${match[1]}\n`).join("")}}\n` +
      `export const base64: string = "${base64}";\n`,
  );
}

/** Compiles a `target` of asconfig.json to `outputPath`. Only `release` is shipped. */
export function buildKernels(target: "release" | "assertions", outputPath: string): Promise<void> {
  return buildModule(["--target", target], outputPath);
}

if (import.meta.main) {
  await buildKernels("release", "src/generated/kernels.ts");
  await buildModule(["--config", "assembly/elementary.json"], "src/generated/elementary.ts");
}
