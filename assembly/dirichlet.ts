// The likelihood ratio of Dirichlet(κq) mixtures against a distribution q, with its derivatives in q. The counts of the
// cells arrive as histograms: pairs of doubles (count, multiplicity), one list for each outcome and one for the totals.

/** From here on, Stirling's series is exact to double precision. */
const MIN_SERIES_ARGUMENT: f64 = 20;

function computeGammaRemainder(x: f64): f64 {
  const y = 1 / (x * x);
  return (1.0 / 12 - (1.0 / 360 - (1.0 / 1260 - y / 1680) * y) * y) / x;
}

/** ln x - ψ(x). */
function computeDigammaRemainder(x: f64): f64 {
  const y = 1 / (x * x);
  return 0.5 / x + (1.0 / 12 - (1.0 / 120 - (1.0 / 252 - y / 240) * y) * y) * y;
}

/** r - ln(1 + r), by its series where the subtraction would cancel. */
function computeLogDeficit(r: f64, logGrowth: f64): f64 {
  if (r > 0.01) return r - logGrowth;
  const tail = 1.0 / 6 - r * (1.0 / 7 - r * (1.0 / 8 - r / 9));
  return r * r * (1.0 / 2 - r * (1.0 / 3 - r * (1.0 / 4 - r * (1.0 / 5 - r * tail))));
}

/**
 * Returns the sum of ln(1 + j/a) over j < v, for each count v of a histogram. Writes to `derivatives` the like sums of
 * j/(a + j) and, approximately, of aj/(a + j)².
 */
function sumRisingTerms(pair: usize, end: usize, a: f64, derivatives: usize): f64 {
  let logSum: f64 = 0;
  let sums = f64x2.splat(0);
  for (; pair < end; pair += 16) {
    const v = load<f64>(pair);
    const directCount = a < MIN_SERIES_ARGUMENT ? min(v, MIN_SERIES_ARGUMENT) : 0;
    let product: f64 = 1;
    let slope: f64 = 0;
    let curvature: f64 = 0;
    for (let j: f64 = 1; j < directCount; j++) {
      const inverse = 1 / (a + j);
      product *= a + j;
      slope += j * inverse;
      curvature += a * j * inverse * inverse;
    }
    let log = directCount > 1 ? Math.log(product) - (directCount - 1) * Math.log(a) : 0;
    if (v > directCount) {
      // The other terms are those of v - directCount from b on, rescaled from b to a.
      const b = a + directCount;
      const count = v - directCount;
      const r = count / b;
      const logGrowth = Math.log1p(r);
      const deficit = computeLogDeficit(r, logGrowth);
      log += (count - 0.5) * logGrowth - b * deficit + computeGammaRemainder(b + count) - computeGammaRemainder(b);
      if (directCount > 0) log += count * Math.log1p(directCount / a);
      slope += directCount * r + a * (deficit + computeDigammaRemainder(b + count) - computeDigammaRemainder(b));
      curvature += a * max((r * r) / (1 + r) - deficit + ((directCount / b) * r) / (1 + r), 0);
    }
    logSum += load<f64>(pair, 8) * log;
    sums = f64x2.add(sums, f64x2.mul(v128.load64_splat(pair, 8), f64x2(slope, curvature)));
  }
  v128.store(derivatives, sums);
  return logSum;
}

/**
 * Returns ln of the sum of the ratios over `concentrations`, and writes ln of each ratio to `logs`. Adds each outcome's
 * slope and curvature, averaged by those ratios, to its vector in `derivatives`. `bounds` holds the `outcomeCount` + 2
 * addresses at which the histograms start and end. `scratch` holds `outcomeCount` + 1 vectors for each concentration.
 */
export function sumDirichletRatios(
  bounds: usize,
  outcomeCount: u32,
  q: usize,
  concentrations: usize,
  concentrationCount: u32,
  logs: usize,
  derivatives: usize,
  scratch: usize,
): f64 {
  assert(concentrationCount >= 1, "sumDirichletRatios: concentrationCount must be positive");
  const rowSize = (outcomeCount + 1) << 4;
  let maxLog: f64 = -Infinity;
  for (let index: u32 = 0, row = scratch; index < concentrationCount; index++, row += rowSize) {
    const concentration = load<f64>(concentrations + (index << 3));
    const totals = bounds + (outcomeCount << 2);
    const denominator = sumRisingTerms(load<usize>(totals), load<usize>(totals, 4), concentration, row + rowSize - 16);
    // The allowance for rounding matters only beyond 10^12 trials.
    let log = -denominator * (1 + 8 * f64.EPSILON);
    for (let outcome: u32 = 0; outcome < outcomeCount; outcome++) {
      const histogram = bounds + (outcome << 2);
      const a = concentration * load<f64>(q + (outcome << 3));
      log += sumRisingTerms(load<usize>(histogram), load<usize>(histogram, 4), a, row + (outcome << 4));
    }
    store<f64>(logs + (index << 3), log);
    maxLog = max(maxLog, log);
  }
  if (!Number.isFinite(maxLog)) return maxLog;
  let sum: f64 = 0;
  for (let index: u32 = 0; index < concentrationCount; index++)
    sum += Math.exp(load<f64>(logs + (index << 3)) - maxLog);
  const logSum = maxLog + Math.log(sum);
  for (let index: u32 = 0, row = scratch; index < concentrationCount; index++, row += rowSize) {
    const share = f64x2.splat(Math.exp(load<f64>(logs + (index << 3)) - logSum));
    for (let offset: usize = 0; offset < outcomeCount << 4; offset += 16) {
      const term = f64x2.mul(share, v128.load(row + offset));
      v128.store(derivatives + offset, f64x2.add(v128.load(derivatives + offset), term));
    }
  }
  return logSum;
}
