// Riemannian stochastic gradient descent (Bonnabel 2013), one point at a time.
import { isFrozen } from "./lists";
import { clearRow, dot, mix, pointOf, rowOf, settle, weightOf } from "./points";
import { coordinateBytes, gradients, hyperbolic } from "./settings";

const LONGEST_STEP: f64 = 1;

/** Moves a node along the geodesic against its gradient, and clears the gradient. */
export function descend(node: u32, rate: f64): void {
  const point = pointOf(node);
  const gradient = rowOf(gradients, node);
  if (!isFrozen(node)) {
    const weight = weightOf(point);
    // The ball's metric is (2w)² times the Euclidean one, and ∂ln w/∂x = 2w·x.
    if (hyperbolic) mix(gradient, 0.5 / weight, point, load<f64>(gradient + coordinateBytes));
    const slope = sqrt(dot(gradient, gradient));
    const length = min(rate * slope, LONGEST_STEP);
    if (slope > 0 && hyperbolic) followGeodesic(point, gradient, -halfTanh(length) / slope, halfTanh(length));
    else if (slope > 0) mix(point, 1, gradient, -length / slope);
  }
  clearRow(gradient);
}

/** tanh(x / 2) by its Padé approximant, to 1e-5 for x up to 1. */
function halfTanh(x: f64): f64 {
  return (x * (60 + x * x)) / (120 + 12 * x * x);
}

/** x ← x ⊕ y, Möbius addition, for y = scale·direction of length `size`. */
function followGeodesic(point: usize, direction: usize, scale: f64, size: f64): void {
  const boundaryGap = 1 / weightOf(point);
  const factor = boundaryGap / (1 + 2 * scale * dot(point, direction) + (1 - boundaryGap) * size * size);
  mix(point, 1 + factor * size * size, direction, factor * scale);
  settle(point);
}
