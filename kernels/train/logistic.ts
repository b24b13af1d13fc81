import { multiplyAdd, sumLanes } from "../simd";
import { targets } from "./settings";
import { POSITIVES, SAMPLES, SCORE } from "./targets";

/** Summed in float64: a float32 sum stops growing after a few million words. */
export let loss: f64 = 0;
/** How many binary decisions the loss covers. */
export let decisions: f64 = 0;

/** e^-x for 0 ≤ x ≤ 16, to a relative error of 5e-6: a power of two times a Taylor series for the rest. */
function expNegative(x: v128): v128 {
  const power = f32x4.mul(x, f32x4.splat(-f32(Math.LOG2E)));
  // Adding 1.5·2^23 rounds to a whole number, which then stands in the low bits.
  const rounder = f32x4.splat(12582912);
  const whole = f32x4.add(power, rounder);
  const rest = f32x4.sub(power, f32x4.sub(whole, rounder));
  let series = multiplyAdd(rest, f32x4.splat(0.00133336), f32x4.splat(0.00961813));
  series = multiplyAdd(rest, series, f32x4.splat(0.05550411));
  series = multiplyAdd(rest, series, f32x4.splat(0.24022651));
  series = multiplyAdd(rest, series, f32x4.splat(f32(Math.LN2)));
  series = multiplyAdd(rest, series, f32x4.splat(1));
  return i32x4.add(series, i32x4.shl(whole, 23));
}

/** ln(1 + x) = 2 artanh(x / (2 + x)) for 0 ≤ x ≤ 1, to an error of 2e-5. */
function logOnePlus(x: v128): v128 {
  const z = f32x4.div(x, f32x4.add(x, f32x4.splat(2)));
  const square = f32x4.mul(z, z);
  let series = multiplyAdd(square, f32x4.splat(2.0 / 7), f32x4.splat(2.0 / 5));
  series = multiplyAdd(square, series, f32x4.splat(2.0 / 3));
  return f32x4.mul(z, multiplyAdd(square, series, f32x4.splat(2)));
}

/** ln x for x ≥ 1, from its exponent and its mantissa. */
export function logarithm(x: v128): v128 {
  const exponent = f32x4.convert_i32x4_s(i32x4.sub(i32x4.shr_u(x, 23), i32x4.splat(127)));
  const mantissa = v128.or(v128.and(x, i32x4.splat(0x7fffff)), f32x4.splat(1));
  return multiplyAdd(
    exponent,
    f32x4.splat(f32(Math.LN2)),
    inline.always(logOnePlus(f32x4.sub(mantissa, f32x4.splat(1)))),
  );
}

/** Replaces each score x with the step rate·(positives - samples·σ(x)), and adds up the loss. */
export function scoresToSteps(count: u32, rate: f32): void {
  let losses = f32x4.splat(0);
  let allSamples = losses;
  const one = f32x4.splat(1);
  for (let group = targets, left = i32(count); left > 0; group += 16, left -= 4) {
    const used = i32x4.gt_s(i32x4.splat(left), i32x4(0, 1, 2, 3));
    const score = v128.load(group, SCORE);
    const positives = v128.and(v128.load(group, POSITIVES), used);
    const sampled = v128.and(v128.load(group, SAMPLES), used);
    const tail = inline.always(expNegative(f32x4.pmin(f32x4.splat(16), f32x4.abs(score))));
    const isNegative = i32x4.shr_s(score, 31);
    const sigmoid = f32x4.div(v128.bitselect(tail, one, isNegative), f32x4.add(one, tail));
    v128.store(group, f32x4.mul(f32x4.splat(rate), f32x4.sub(positives, f32x4.mul(sampled, sigmoid))), SCORE);
    const softplus = f32x4.add(v128.andnot(score, isNegative), inline.always(logOnePlus(tail)));
    losses = f32x4.add(losses, f32x4.sub(f32x4.mul(sampled, softplus), f32x4.mul(positives, score)));
    allSamples = f32x4.add(allSamples, sampled);
  }
  loss += f64(sumLanes(losses));
  decisions += f64(sumLanes(allSamples));
}
