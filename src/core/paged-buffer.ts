export const PAGE_SIZE = 2 ** 20;

/** A byte buffer that grows by pages, without copying. */
export class PagedBuffer {
  length = 0;
  readonly #pages: Uint8Array[] = [];

  append(bytes: Uint8Array): void {
    for (let copiedLength = 0; copiedLength < bytes.length;) {
      const pageIndex = Math.floor(this.length / PAGE_SIZE);
      const pageOffset = this.length % PAGE_SIZE;
      const part = bytes.subarray(copiedLength, copiedLength + PAGE_SIZE - pageOffset);
      this.#pages[pageIndex] ??= new Uint8Array(PAGE_SIZE);
      this.#pages[pageIndex].set(part, pageOffset);
      this.length += part.length;
      copiedLength += part.length;
    }
  }

  /** Fills `target` with the bytes from `offset` on. */
  read(target: Uint8Array, offset: number): void {
    for (let copiedLength = 0; copiedLength < target.length;) {
      const pageIndex = Math.floor((offset + copiedLength) / PAGE_SIZE);
      const pageOffset = (offset + copiedLength) % PAGE_SIZE;
      const part = this.#pages[pageIndex].subarray(pageOffset, pageOffset + target.length - copiedLength);
      target.set(part, copiedLength);
      copiedLength += part.length;
    }
  }

  /** Empties the buffer, and retains one page for reuse. */
  clear(): void {
    this.length = 0;
    this.#pages.splice(1);
  }
}
