// The plain loops in C. Usage: loops FILE. Prints the counts of periods(64), contexts(10), then nanoseconds a trial.
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { LONGEST = 64, DEPTH = 10, CELLS = LONGEST * (LONGEST + 1) + (4 << DEPTH) - 4, RUNS = 3 };

static void count(const uint8_t *x, size_t n, uint32_t *rows) {
  memset(rows, 0, CELLS * sizeof *rows);
  for (size_t modulus = 1; modulus <= LONGEST; modulus++) {
    for (size_t phase = 0; phase < modulus; phase++, rows += 2) {
      uint32_t ones = 0;
      for (size_t t = phase; t < n; t += modulus) ones += x[t];
      rows[0] = (n - phase + modulus - 1) / modulus - ones;
      rows[1] = ones;
    }
  }
  for (size_t depth = 1; depth <= DEPTH; rows += 2 << depth++) {
    uint32_t word = 0;
    for (size_t t = 0; t < depth; t++) word = 2 * word + x[t];
    for (size_t t = depth; t < n; t++) {
      word = 2 * word + x[t];
      rows[word & ((2 << depth) - 1)]++;
    }
  }
}

int main(int argc, char **argv) {
  static uint8_t x[1 << 21];
  static uint32_t counts[CELLS];
  FILE *file = argc > 1 ? fopen(argv[1], "rb") : NULL;
  if (!file) return 1;
  size_t n = fread(x, 1, sizeof x, file);
  double best = 1e300;
  for (int run = 0; run < RUNS; run++) {
    clock_t began = clock();
    count(x, n, counts);
    double seconds = (double)(clock() - began) / CLOCKS_PER_SEC;
    if (seconds < best) best = seconds;
  }
  for (int cell = 0; cell < CELLS; cell++) printf("%u ", counts[cell]);
  printf("%f\n", best * 1e9 / n);
}
