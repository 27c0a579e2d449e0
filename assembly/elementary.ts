// A module of its own, which needs no memory. Its build uses the forms of these functions that have no tables.

export function computeLog(x: f64): f64 {
  return Math.log(x);
}

export function computeLog1p(x: f64): f64 {
  return Math.log1p(x);
}

export function computeExp(x: f64): f64 {
  return Math.exp(x);
}

export function computeExpm1(x: f64): f64 {
  return Math.expm1(x);
}
