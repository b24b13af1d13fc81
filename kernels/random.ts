// SplitMix64 (Steele, Lea and Flood 2014). The state is a global, so each thread has its own.
let state: u64 = 0;
const INCREMENT: u64 = 0x9e3779b97f4a7c15;

export function randomBits(): u64 {
  state += INCREMENT;
  let bits = state;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

/** Starts the sequence that belongs to one job of one run. */
export function seedRandom(seed: u32, job: u32): void {
  state = (u64(seed) << 32) | u64(job);
  state = randomBits();
}

/** Maps 32 random bits to 0 ≤ n < limit. */
export function scaleBelow(bits: u32, limit: u32): u32 {
  return u32((u64(bits) * u64(limit)) >> 32);
}

export function randomBelow(limit: u32): u32 {
  return scaleBelow(u32(randomBits()), limit);
}

/** Uniform in [0, 1). */
export function randomUnit(): f64 {
  return f64(i64(randomBits() >> 11)) / 9007199254740992.0;
}

/** Passes over so many calls of `randomBits`. */
export function skipRandom(count: f64): void {
  state += u64(count) * INCREMENT;
}
