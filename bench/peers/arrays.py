"""NumPy and Numba peers. Usage: arrays.py numpy|numba FILE.

Prints the counts of periods(64), contexts(10), and then nanoseconds a trial. Both sum whole rows for the moduli 33 to
64 only, and take every context from one histogram.
"""
import sys
import time

import numpy as np

LONGEST, DEPTH = 64, 10


def with_numpy(x):
    ones = np.zeros((LONGEST + 1, LONGEST), np.int64)
    for modulus in range(LONGEST // 2 + 1, LONGEST + 1):
        row = modulus * 64
        whole = len(x) - len(x) % row
        sums = x[:whole].reshape(-1, row).sum(axis=0, dtype=np.uint32)
        sums[: len(x) - whole] += x[whole:]
        ones[modulus, :modulus] = sums.reshape(-1, modulus).sum(axis=0)
    words = np.zeros(len(x) - DEPTH, np.uint16)
    for back in range(DEPTH + 1):
        words += words
        words += x[back : len(x) - DEPTH + back]
    return ones, np.bincount(words, minlength=2 << DEPTH)


def loops(x):
    """Rows are summed in bytes, a cache's worth at a time, so that the compiler uses its widest vectors."""
    ones = np.zeros((LONGEST + 1, LONGEST), np.int64)
    sums = np.zeros(LONGEST * 64, np.uint8)
    tile = 1 << 19
    for start in range(0, len(x), tile):
        part = x[start : start + tile]
        for modulus in range(LONGEST // 2 + 1, LONGEST + 1):
            row = modulus * 64
            sums[:] = 0
            for first in range(0, len(part), row):
                line = part[first : first + row]
                for column in range(len(line)):
                    sums[column] += line[column]
            totals = np.zeros(modulus, np.uint32)
            for first in range(0, row, modulus):
                line = sums[first : first + modulus]
                for column in range(modulus):
                    totals[column] += line[column]
            for column in range(modulus):
                ones[modulus, (start + column) % modulus] += totals[column]
    histogram = np.zeros(2 << DEPTH, np.int64)
    word = np.uint64(0)
    for bit in x[:DEPTH]:
        word = word + word + bit
    for bit in x[DEPTH:]:
        word = word + word + bit
        histogram[word & np.uint64((2 << DEPTH) - 1)] += 1
    return ones, histogram


def all_counts(x, ones, histogram):
    counts = []
    for modulus in range(1, LONGEST + 1):
        multiple = LONGEST // modulus * modulus
        hits = ones[multiple, :multiple].reshape(-1, modulus).sum(axis=0)
        selected = (len(x) - np.arange(modulus) + modulus - 1) // modulus
        counts.append(np.stack([selected - hits, hits], axis=1).ravel())
    contexts = [histogram]
    for depth in range(DEPTH - 1, 0, -1):
        shorter = contexts[0].reshape(2, -1).sum(axis=0)
        shorter[int("".join(map(str, x[: depth + 1])), 2)] += 1
        contexts.insert(0, shorter)
    return np.concatenate(counts + contexts)


def main(peer, path):
    x = np.fromfile(path, np.uint8)
    count = with_numpy if peer == "numpy" else __import__("numba").njit(loops)
    best = float("inf")
    for _ in range(4):
        began = time.perf_counter()
        counts = all_counts(x, *count(x))
        best = min(best, time.perf_counter() - began)
    print(*counts, best * 1e9 / len(x))


main(*sys.argv[1:])
