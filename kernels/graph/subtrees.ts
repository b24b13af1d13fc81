// Riemannian Adam (Bécigneul and Ganea 2019) on the radius and the direction of each point, made for hierarchies.
//
// Seen from a deep node, an ancestor at radius r claims a cap of directions of size 1 / cosh(r / 2). Plain
// Riemannian steps turn a point by about e^-r, far too little to carry it from one cap to another. Here a direction
// moves by a share of the room that its parent's cap leaves it, and takes its subtree along.
import { isFrozen, NO_NODE, parentOf } from "./lists";
import { clearRow, dot, MAX_NORM, mix, pointOf, rowOf, settle, weightOf } from "./points";
import { coordinateBytes, gradientTableCount, gradientTables, moments, nodeCount, spacings } from "./settings";

/** Only a lone root sits at the origin, where a direction has no meaning. */
const MIN_NORM: f64 = 0.02;
const MOMENTUM: f64 = 0.9;
const SIZE_MEMORY: f64 = 0.99;
/** Far above Adam's usual epsilon, so that a node whose ranks are right comes to rest. */
const LEAST_SIZE: f64 = 0.01;
const RADIAL_RATE: f64 = 1.5;

/** Sums the threads' gradients into the first table, and splits each into its radial part and its subtree's turn. */
function gatherGradients(): void {
  for (let node: u32 = 0; node < nodeCount; node++) {
    const gradient = rowOf(gradientTables, node);
    let byLogWeight = load<f64>(gradient + coordinateBytes);
    for (let table: u32 = 1; table < gradientTableCount; table++) {
      const other = rowOf(gradientTables, table * (nodeCount + 1) + node);
      mix(gradient, 1, other, 1);
      byLogWeight += load<f64>(other + coordinateBytes);
      clearRow(other);
    }
    if (isFrozen(node)) {
      clearRow(gradient);
      continue;
    }
    const point = pointOf(node);
    const norm = sqrt(1 - 1 / weightOf(point));
    const outward = dot(gradient, point) / norm;
    // |x| = tanh(r / 2) and w = cosh²(r / 2).
    store<f64>(gradient + coordinateBytes, byLogWeight * norm + (0.5 * outward) / weightOf(point));
    mix(gradient, norm, point, -outward);
  }
  // Nodes are numbered parents first.
  for (let node = nodeCount - 1; node > 0; node--) {
    const parent = parentOf(node);
    if (parent !== NO_NODE && !isFrozen(parent)) mix(rowOf(gradientTables, parent), 1, rowOf(gradientTables, node), 1);
  }
}

/** Updates the running mean square at `address`, and returns what a step is divided by. */
function trackSize(address: usize, square: f64, warmth: f64): f64 {
  const mean = SIZE_MEMORY * load<f64>(address) + (1 - SIZE_MEMORY) * square;
  store<f64>(address, mean);
  return sqrt(mean / warmth) + LEAST_SIZE;
}

/** One step of all points on the gradients of a whole epoch, which it clears. `epoch` counts from 1. */
export function moveSubtrees(rate: f64, epoch: u32): void {
  gatherGradients();
  const warmth = 1 - SIZE_MEMORY ** f64(epoch);
  for (let node: u32 = 0; node < nodeCount; node++) {
    if (isFrozen(node)) continue;
    const point = pointOf(node);
    const parent = parentOf(node);
    const gradient = rowOf(gradientTables, node);
    const moment = moments + node * (coordinateBytes + 32);
    const scalars = moment + coordinateBytes;
    const norm = sqrt(1 - 1 / weightOf(point));
    const room = load<f64>(spacings + (node << 3)) / (parent === NO_NODE ? 1 : sqrt(weightOf(pointOf(parent))));

    const radial = load<f64>(gradient + coordinateBytes);
    const radialMoment = MOMENTUM * load<f64>(scalars) + (1 - MOMENTUM) * radial;
    store<f64>(scalars, radialMoment);
    const outward = (-rate * RADIAL_RATE * radialMoment) / trackSize(scalars + 8, radial * radial, warmth);
    // tanh((r + s) / 2) by the addition formula, with tanh(s / 2) ≈ s / 2.
    const half = max(-0.5, min(0.5, outward / 2));
    const nextNorm = max(MIN_NORM, min(MAX_NORM, norm + half / (weightOf(point) * (1 + norm * half))));

    mix(gradient, room, point, (-room * dot(gradient, point)) / (norm * norm));
    mix(moment, MOMENTUM, gradient, 1 - MOMENTUM);
    // The gradient's row now takes the turn of the direction, for the children to follow.
    mix(gradient, 0, moment, (-rate * room) / trackSize(scalars + 16, dot(gradient, gradient), warmth));
    if (parent !== NO_NODE) mix(gradient, 1, rowOf(gradientTables, parent), 1);
    mix(point, 1 / norm, gradient, 1);
    mix(point, nextNorm / sqrt(dot(point, point)), point, 0);
    settle(point);
  }
  memory.fill(gradientTables, 0, rowOf(0, nodeCount));
}
