// Numbers to and from decimal text, straight on bytes: a string for each number would cost most of the time.

const [PLUS, MINUS, POINT, ZERO, LETTER_E] = Buffer.from("+-.0e");
/** Every power of ten that float64 holds exactly. */
const POWERS = Float64Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));

/** The longest that a number is written, as in -0.0000012345678901234567. */
export const MAX_NUMBER_BYTES = 25;

/** One rounding, because both operands are exact. NaN where the power is not. */
function shift(value: number, exponent: number): number {
  if (Math.abs(exponent) >= POWERS.length) return NaN;
  return exponent < 0 ? value / POWERS[-exponent] : value * POWERS[exponent];
}

/**
 * Reads the plain decimal at `start` into `target[index]` and returns where it ends, or -1 if there is none.
 * A byte that is no part of a number must follow it.
 */
export function readDecimal(bytes: Buffer, start: number, target: Float32Array | Float64Array, index: number): number {
  const negative = bytes[start] === MINUS;
  const first = negative || bytes[start] === PLUS ? start + 1 : start;
  let at = first;
  let digits = 0;
  let exponent = 0;
  for (; (bytes[at] - ZERO) >>> 0 < 10; at++) digits = digits * 10 + (bytes[at] - ZERO);
  if (bytes[at] === POINT) {
    for (at++; (bytes[at] - ZERO) >>> 0 < 10; at++, exponent--) digits = digits * 10 + (bytes[at] - ZERO);
    if (at === first + 1) return -1;
  }
  if (at === first) return -1;
  if ((bytes[at] | 0x20) === LETTER_E) {
    const sign = bytes[++at] === MINUS ? -1 : 1;
    if (bytes[at] === MINUS || bytes[at] === PLUS) at++;
    const powerStart = at;
    let power = 0;
    for (; (bytes[at] - ZERO) >>> 0 < 10; at++) power = power * 10 + (bytes[at] - ZERO);
    if (at === powerStart) return -1;
    exponent += sign * power;
  }
  let value = shift(digits, exponent);
  // Past 15 digits the sum above is rounded, which only float32 can afford.
  if (!Number.isFinite(value) || target.BYTES_PER_ELEMENT === 8) value = Number(bytes.toString("latin1", first, at));
  target[index] = negative ? -value : value;
  return at;
}

/** Writes the shortest decimal that reads back as the same float32, and returns where it ends. */
export function writeFloat32(value: number, bytes: Buffer, start: number): number {
  let at = start;
  if (value < 0 || Object.is(value, -0)) bytes[at++] = MINUS;
  const size = Math.abs(value);
  if (!(size >= 1e-4 && size < 1e6))
    return at + bytes.write(size === 0 ? "0" : shortestExponential(size), at, "latin1");

  // Six digits are always exact, so a shorter form shows as trailing zeros.
  let places = 0;
  while (size * POWERS[places] < 1e5) places++;
  let digits = Math.round(size * POWERS[places]);
  while (Math.fround(digits / POWERS[places]) !== size) digits = Math.round(size * POWERS[++places]);
  let rest = digits | 0;
  for (; places > 0 && rest % 10 === 0; places--) rest = (rest / 10) | 0;

  let count = places + 1;
  while (rest >= POWERS[count]) count++;
  const end = at + count + (places > 0 ? 1 : 0);
  const point = places > 0 ? end - places - 1 : -1;
  for (let position = end - 1; position >= at; position--) {
    if (position === point) bytes[position--] = POINT;
    const tens = (rest / 10) | 0;
    bytes[position] = ZERO + rest - 10 * tens;
    rest = tens;
  }
  return end;
}

/** Writes all the digits that a float64 needs to read back the same, and returns where they end. */
export function writeFloat64(value: number, bytes: Buffer, start: number): number {
  return start + bytes.write(Object.is(value, -0) ? "-0" : String(value), start, "latin1");
}

function shortestExponential(size: number): string {
  let places = 0;
  while (Math.fround(Number(size.toExponential(places))) !== size) places++;
  return size.toExponential(places);
}
