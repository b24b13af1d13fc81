import { multiplyAdd, sumLanes } from "../simd";
import { targets } from "./settings";
import { POSITIVES, SAMPLES, SCORE, targetAt } from "./targets";

/** Summed in float64: a float32 sum stops growing after a few million words. */
export let loss: f64 = 0;
/** How many binary decisions the loss covers. */
export let decisions: f64 = 0;

// V8 builds a vector constant anew at each use, in three instructions. From memory it takes one.
/** Least-squares coefficients of 2^x for |x| ≤ 1/2, from x³ down. */
const POWER_SERIES = memory.data<f32>([0.05460186, 0.24192564, 0.69331678, 1]);
/** Minimax coefficients of ln(1 + x) / x for 0 ≤ x ≤ 1, from x⁴ down. */
const LOG_SERIES = memory.data<f32>([0.03215017, -0.13604003, 0.28945259, -0.4919, 0.99949433]);
const MINUS_LOG2_E = memory.data<f32>([-f32(Math.LOG2E)]);
/** Adding 1.5·2²³ rounds to a whole number, which then stands in the low bits. */
const ROUNDER = memory.data<f32>([12582912]);
const HIGHEST_SCORE = memory.data<f32>([16]);
const ONE = memory.data<f32>([1]);

/** e^-x for 0 ≤ x ≤ 16, to a relative error of 2e-4: a power of two times a polynomial for the rest. */
function expNegative(x: v128): v128 {
  const power = f32x4.mul(x, v128.load32_splat(MINUS_LOG2_E));
  const rounder = v128.load32_splat(ROUNDER);
  const whole = f32x4.add(power, rounder);
  const rest = f32x4.sub(power, f32x4.sub(whole, rounder));
  let series = multiplyAdd(rest, v128.load32_splat(POWER_SERIES), v128.load32_splat(POWER_SERIES, 4));
  series = multiplyAdd(rest, series, v128.load32_splat(POWER_SERIES, 8));
  series = multiplyAdd(rest, series, v128.load32_splat(POWER_SERIES, 12));
  return i32x4.add(series, i32x4.shl(whole, 23));
}

/** ln(1 + x) for 0 ≤ x ≤ 1, to an error of 1e-5. */
function logOnePlus(x: v128): v128 {
  let series = multiplyAdd(x, v128.load32_splat(LOG_SERIES), v128.load32_splat(LOG_SERIES, 4));
  series = multiplyAdd(x, series, v128.load32_splat(LOG_SERIES, 8));
  series = multiplyAdd(x, series, v128.load32_splat(LOG_SERIES, 12));
  return f32x4.mul(x, multiplyAdd(x, series, v128.load32_splat(LOG_SERIES, 16)));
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
  const one = v128.load32_splat(ONE);
  const rates = f32x4.splat(rate);
  for (let group = targets, end = targetAt(count); group < end; group += 16) {
    const score = v128.load(group, SCORE);
    const positives = v128.load(group, POSITIVES);
    const samples = v128.load(group, SAMPLES);
    const isNegative = i32x4.shr_s(score, 31);
    const belowZero = v128.and(score, isNegative);
    const aboveZero = v128.xor(score, belowZero);
    const tail = inline.always(
      expNegative(f32x4.pmin(v128.load32_splat(HIGHEST_SCORE), f32x4.sub(aboveZero, belowZero))),
    );
    const sigmoid = f32x4.div(v128.bitselect(tail, one, isNegative), f32x4.add(one, tail));
    v128.store(group, f32x4.mul(rates, f32x4.sub(positives, f32x4.mul(samples, sigmoid))), SCORE);
    const softplus = f32x4.add(aboveZero, inline.always(logOnePlus(tail)));
    losses = f32x4.add(losses, f32x4.sub(f32x4.mul(samples, softplus), f32x4.mul(positives, score)));
    allSamples = f32x4.add(allSamples, samples);
  }
  loss += f64(sumLanes(losses));
  decisions += f64(sumLanes(allSamples));
}
