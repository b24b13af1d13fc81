import type { Painter } from "./painter.js";
import { type Drawn, drawPoints, type Scene } from "./points.js";

/** The point of the layout that is in the middle, and the magnification. At 1, the square from -1 to 1 fills the view. */
export interface MapView {
  readonly x: number;
  readonly y: number;
  readonly zoom: number;
}

export const WHOLE_MAP: MapView = { x: 0, y: 0, zoom: 1 };

/** Moves and scales a layout, x and y in turn, so that all but a few stray points lie between -1 and 1. */
export function fitLayout(layout: Float32Array): Float32Array {
  const count = layout.length / 2;
  const step = Math.ceil(count / 5000);
  const [across, down] = [0, 1].map((axis) => {
    const sample = Float32Array.from(
      { length: Math.ceil(count / step) },
      (_, index) => layout[2 * index * step + axis],
    ).sort();
    const strays = Math.floor(sample.length / 1000);
    return {
      middle: (sample[strays] + sample[sample.length - 1 - strays]) / 2,
      half: (sample[sample.length - 1 - strays] - sample[strays]) / 2,
    };
  });
  const half = Math.max(across.half, down.half) || 1;
  return layout.map((value, at) => (value - (at % 2 ? down : across).middle) / half);
}

/** Pixels for one unit of the layout. */
export function mapScale({ width, height }: Pick<Painter, "width" | "height">, zoom: number): number {
  return 0.45 * Math.min(width, height) * zoom;
}

export function drawMap(painter: Painter, scene: Scene, layout: Float32Array, { x, y, zoom }: MapView): Drawn {
  const scale = mapScale(painter, zoom);
  const [left, top] = [painter.width / 2 - x * scale, painter.height / 2 - y * scale];
  const positions = new Float32Array(layout.length);
  for (let at = 0; at < layout.length; at += 2) {
    positions[at] = left + layout[at] * scale;
    positions[at + 1] = top + layout[at + 1] * scale;
  }
  return drawPoints(painter, scene, { positions });
}

/** The view that holds some rows with room around them. */
export function viewAround(layout: Float32Array, rows: Iterable<number>): MapView | undefined {
  const shown = [...rows].filter((row) => 2 * row < layout.length);
  if (shown.length === 0) return undefined;
  const [x, y] = [layout[2 * shown[0]], layout[2 * shown[0] + 1]];
  const reach = Math.max(
    0.02,
    ...shown.map((row) => Math.max(Math.abs(layout[2 * row] - x), Math.abs(layout[2 * row + 1] - y))),
  );
  return { x, y, zoom: Math.max(1, 0.7 / reach) };
}
