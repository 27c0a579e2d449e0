// Engines round `Math.log` and `Math.exp` differently, and WebAssembly arithmetic is the same everywhere. Every verdict
// is computed with these functions, so that it is equal bit for bit in Node and in browsers.
import { base64, type Kernels } from "../generated/elementary.ts";

let kernels: Kernels | undefined;

function loadKernels(): Kernels {
  kernels = new WebAssembly.Instance(new WebAssembly.Module(Uint8Array.fromBase64(base64)))
    .exports as unknown as Kernels;
  return kernels;
}

export function computeLog(x: number): number {
  return (kernels ?? loadKernels()).computeLog(x);
}

/** ln(1 + x). */
export function computeLog1p(x: number): number {
  return (kernels ?? loadKernels()).computeLog1p(x);
}

export function computeExp(x: number): number {
  return (kernels ?? loadKernels()).computeExp(x);
}

/** e^x - 1. */
export function computeExpm1(x: number): number {
  return (kernels ?? loadKernels()).computeExpm1(x);
}
