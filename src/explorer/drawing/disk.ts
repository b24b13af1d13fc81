import { type DiskView, viewPoints } from "./disk-view.js";
import { circlePath, type Painter, px } from "./painter.js";
import { type Drawn, drawPoints, type Scene } from "./points.js";

/** Shorter edges are lost in the rim. */
const SHORTEST_EDGE = 4;
const MOST_EDGES = 1500;

/** In pixels. A wide view leaves room for labels outside the rim. */
export function diskRadius({ width, height }: Pick<Painter, "width" | "height">): number {
  return Math.max(10, Math.min(0.46 * width, height / 2 - 30));
}

/** The arc through two places of the unit disk that meets the rim at right angles. */
function geodesic(places: Float64Array, positions: Float32Array, from: number, to: number, radius: number): string {
  const [ax, ay, bx, by] = [places[2 * from], places[2 * from + 1], places[2 * to], places[2 * to + 1]];
  const cross = ax * by - ay * bx;
  const [start, end] = [from, to].map((row) => `${px(positions[2 * row])} ${px(positions[2 * row + 1])}`);
  const bend =
    (radius * Math.hypot(ax - bx, ay - by) * Math.hypot(1 - ax * bx - ay * by, cross)) / (2 * Math.abs(cross));
  return bend < 1e5 ? `M${start}A${px(bend)} ${px(bend)} 0 0 ${cross > 0 ? 0 : 1} ${end}` : `M${start}L${end}`;
}

/** `points` come from `preparePoints`, and `edges` hold a child and its parent in turn. */
export function drawDisk(
  painter: Painter,
  scene: Scene,
  points: Float64Array,
  edges: ArrayLike<number>,
  view: DiskView,
): Drawn {
  const [radius, middleX, middleY] = [diskRadius(painter), painter.width / 2, painter.height / 2];
  const { places, coshes } = viewPoints(points, view);
  const positions = new Float32Array(places.length);
  for (let at = 0; at < places.length; at += 2) {
    positions[at] = middleX + radius * places[at];
    positions[at + 1] = middleY + radius * places[at + 1];
  }
  const focus = [...scene.marks].find(([, tone]) => tone === "focus")?.[0];
  const [own, others]: number[][] = [[], []];
  for (let at = 0; at < edges.length; at += 2) {
    const child = edges[at];
    const parent = edges[at + 1];
    const span =
      Math.abs(positions[2 * child] - positions[2 * parent]) +
      Math.abs(positions[2 * child + 1] - positions[2 * parent + 1]);
    if (span > SHORTEST_EDGE) (child === focus || parent === focus ? own : others).push(at);
  }
  const nearness = (at: number) => coshes[edges[at]] * coshes[edges[at + 1]];
  const arcs = (list: number[]) =>
    list
      .sort((a, b) => nearness(a) - nearness(b))
      .slice(0, MOST_EDGES)
      .map((at) => geodesic(places, positions, edges[at], edges[at + 1], radius))
      .join("");
  painter.stroke(circlePath(middleX, middleY, radius), "edge");
  painter.stroke(arcs(others), "edge");
  painter.stroke(arcs(own), "near");
  return drawPoints(painter, scene, { positions, ranks: coshes }, (x) => x < middleX - 1);
}
