// Most targets are already scored well, and moving their rows by next to nothing is most of the work. So a step g below
// a threshold t is taken with chance |g|/t, at size t, and is otherwise dropped. Its expected value stays g.
import { randomBits } from "../random";
import { targets } from "./settings";
import { ROW, SCORE, targetAt } from "./targets";

// The bytes of each lane.
const A: u32 = 0x03020100;
const B: u32 = 0x07060504;
const C: u32 = 0x0b0a0908;
const D: u32 = 0x0f0e0d0c;
/** For each set of lanes, the bytes that move them to the front. It is written out because each thread that starts resets it. */
// biome-ignore format: four sets on a line
const PACKING = memory.data<u32>([
  0, 0, 0, 0,  A, 0, 0, 0,  B, 0, 0, 0,  A, B, 0, 0,
  C, 0, 0, 0,  A, C, 0, 0,  B, C, 0, 0,  A, B, C, 0,
  D, 0, 0, 0,  A, D, 0, 0,  B, D, 0, 0,  A, B, D, 0,
  C, D, 0, 0,  A, C, D, 0,  B, C, D, 0,  A, B, C, D,
]);
/** Adding these again and again spreads each lane evenly over its range. They are the fractions of square roots. */
const INCREMENTS = memory.data<u32>([0x6a09e667, 0xbb67ae85, 0x3c6ef373, 0xa54ff53b]);

/** Leaves in the list the rows and steps that are taken, and returns their number. */
export function dropSmallSteps(count: u32, threshold: f32): u32 {
  const least = f32x4.splat(threshold);
  const scale = f32x4.splat(threshold / 2147483648);
  const increments = v128.load(INCREMENTS);
  let draws = i32x4.mul(i32x4.splat(i32(randomBits())), increments);
  let kept = targets;
  for (let group = kept, end = targetAt(count); group < end; group += 16) {
    draws = i32x4.add(draws, increments);
    const step = v128.load(group, SCORE);
    const size = f32x4.abs(step);
    const lanes = i32x4.bitmask(f32x4.gt(size, f32x4.mul(scale, f32x4.convert_i32x4_s(i32x4.shr_u(draws, 1)))));
    const packing = v128.load(PACKING + (lanes << 4));
    const raised = v128.or(v128.xor(step, size), f32x4.pmax(size, least));
    v128.store(kept, v128.swizzle(v128.load(group, ROW), packing), ROW);
    v128.store(kept, v128.swizzle(raised, packing), SCORE);
    kept += popcnt(lanes) << 2;
  }
  return u32(kept - targets) >> 2;
}
