export type Vector = Float32Array | Float64Array;
export interface VectorType {
  new (content: number | ArrayLike<number> | ArrayBuffer): Vector;
  readonly BYTES_PER_ELEMENT: number;
}

export function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}

export function length(vector: ArrayLike<number>): number {
  return Math.sqrt(dot(vector, vector));
}

/** |a - b|² */
export function squaredDistance(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += (a[i] - b[i]) * (a[i] - b[i]);
  return sum;
}

/** 0 where either vector is zero. */
export function cosine(a: ArrayLike<number>, b: ArrayLike<number>): number {
  return Math.max(-1, Math.min(1, dot(a, b) / (length(a) * length(b) || 1)));
}

/** target ← target + scale · source */
export function addScaled(target: Vector, source: ArrayLike<number>, scale: number): void {
  for (let i = 0; i < target.length; i++) target[i] += scale * source[i];
}

/** Scales a vector in place to the given length. A zero vector stays zero. */
export function setLength(vector: Vector, wanted: number): void {
  const scale = wanted / (length(vector) || 1);
  for (let i = 0; i < vector.length; i++) vector[i] *= scale;
}

/** A copy with the given length. */
export function withLength(vector: ArrayLike<number>, wanted: number): Float64Array {
  const copy = new Float64Array(vector);
  setLength(copy, wanted);
  return copy;
}

export function unit(vector: ArrayLike<number>): Float64Array {
  return withLength(vector, 1);
}

/** The unit vector, less the mean of all unit vectors. */
export function centredUnit(vector: ArrayLike<number>, centre: ArrayLike<number>): Float64Array {
  const direction = unit(vector);
  addScaled(direction, centre, -1);
  return direction;
}

export function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

export function median(values: ArrayLike<number>): number {
  return new Float64Array(values).sort()[values.length >> 1];
}
