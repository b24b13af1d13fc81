// L-BFGS (Nocedal 1980) with a backtracking line search.
import { addScaled, dot } from "./vector.js";

const REMEMBERED_STEPS = 10;

export interface Problem {
  /** Returns the value at a point, and writes the gradient there. */
  evaluate(point: Float64Array, gradient: Float64Array): number;
  /** A gradient times an estimate of the inverse Hessian. */
  precondition(gradient: Float64Array): Float64Array;
  /** It ends when a step gains less than this share of the value. */
  readonly tolerance: number;
  readonly mostSteps: number;
}

interface Step {
  readonly move: Float64Array;
  readonly turn: Float64Array;
  readonly curvature: number;
}

function descentDirection(gradient: Float64Array, steps: readonly Step[], { precondition }: Problem): Float64Array {
  const rest = gradient.slice();
  const shares = steps.map(({ move, turn, curvature }) => {
    const share = dot(move, rest) / curvature;
    addScaled(rest, turn, -share);
    return share;
  });
  const scale = steps.length > 0 ? steps[0].curvature / dot(steps[0].turn, precondition(steps[0].turn)) : 1;
  const direction = new Float64Array(rest.length);
  addScaled(direction, precondition(rest), scale);
  for (let index = steps.length - 1; index >= 0; index--) {
    const { move, turn, curvature } = steps[index];
    addScaled(direction, move, shares[index] - dot(turn, direction) / curvature);
  }
  return direction;
}

export function minimize(problem: Problem, start: Float64Array): Float64Array {
  let point = start;
  let gradient = new Float64Array(start.length);
  let value = problem.evaluate(point, gradient);
  /** The newest first. */
  const steps: Step[] = [];
  for (let count = 0; count < problem.mostSteps; count++) {
    const direction = descentDirection(gradient, steps, problem);
    const slope = dot(gradient, direction);
    const [next, nextGradient] = [new Float64Array(point.length), new Float64Array(point.length)];
    let nextValue = NaN;
    for (let size = 1; !(nextValue <= value - 1e-4 * size * slope); size /= 3) {
      if (size < 1e-6) return point;
      next.set(point);
      addScaled(next, direction, -size);
      nextValue = problem.evaluate(next, nextGradient);
    }
    if (value - nextValue <= problem.tolerance * value) return next;
    const [move, turn] = [next.slice(), nextGradient.slice()];
    addScaled(move, point, -1);
    addScaled(turn, gradient, -1);
    const curvature = dot(move, turn);
    if (curvature > 0 && steps.unshift({ move, turn, curvature }) > REMEMBERED_STEPS) steps.pop();
    [point, gradient, value] = [next, nextGradient, nextValue];
  }
  return point;
}
