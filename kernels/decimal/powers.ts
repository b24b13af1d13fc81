export const HIGHEST_POWER: i32 = 66;
const POWERS = memory.data(8 * (HIGHEST_POWER + 1), 8);

/** Exact up to 10^22. Beyond that the error is far below what float32 can show. */
export function fillPowers(): void {
  let power: f64 = 1;
  for (let exponent = 0; exponent <= HIGHEST_POWER; exponent++) {
    store<f64>(POWERS + exponent * 8, exponent <= 22 ? power : powerOfTen(exponent - 22) * 1e22);
    power *= 10;
  }
}

export function powerOfTen(exponent: i32): f64 {
  return load<f64>(usize(exponent << 3), POWERS);
}

/** value·10^exponent */
export function shift(value: f64, exponent: i32): f64 {
  return exponent < 0 ? value / powerOfTen(-exponent) : value * powerOfTen(exponent);
}
