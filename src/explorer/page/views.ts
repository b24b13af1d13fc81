// The map and the disk, behind what the picture needs from either.
import { diskRadius, drawDisk } from "../drawing/disk.js";
import { type DiskView, dragged, preparePoints, toward, WHOLE_DISK } from "../drawing/disk-view.js";
import { drawMap, type MapView, mapScale, viewAround, WHOLE_MAP } from "../drawing/map.js";
import type { Painter } from "../drawing/painter.js";
import type { Drawn, Scene } from "../drawing/points.js";
import type { Loaded } from "./api.js";

/** Pixels from the middle of the picture. */
export type Offset = readonly [x: number, y: number];
export type Size = Pick<Painter, "width" | "height">;

export interface Viewport {
  /** For the address. */
  view: number[];
  draw(painter: Painter, scene: Scene): Drawn;
  drag(from: Offset, to: Offset, size: Size): void;
  zoom(factor: number, at: Offset, size: Size): void;
  /** Moves a share of the remaining way to some rows, or with none to the whole. */
  approach(rows: readonly number[], share: number): void;
}

export class MapViewport implements Viewport {
  layout: Float32Array;
  #view: MapView = WHOLE_MAP;

  constructor(layout: Float32Array) {
    this.layout = layout;
  }

  get view(): number[] {
    return [this.#view.x, this.#view.y, this.#view.zoom].map((value) => Number(value.toPrecision(6)));
  }

  set view([x, y, zoom]: number[]) {
    this.#view = { x, y, zoom: Math.max(0.5, Math.min(1e4, zoom)) };
  }

  draw(painter: Painter, scene: Scene): Drawn {
    return drawMap(painter, scene, this.layout, this.#view);
  }

  drag(from: Offset, to: Offset, size: Size): void {
    const { x, y, zoom } = this.#view;
    this.view = [x + (from[0] - to[0]) / mapScale(size, zoom), y + (from[1] - to[1]) / mapScale(size, zoom), zoom];
  }

  zoom(factor: number, at: Offset, size: Size): void {
    this.drag(at, [0, 0], size);
    this.view = [this.#view.x, this.#view.y, this.#view.zoom * factor];
    this.drag([0, 0], at, size);
  }

  approach(rows: readonly number[], share: number): void {
    const [from, to] = [this.#view, viewAround(this.layout, rows) ?? WHOLE_MAP];
    this.view = [
      from.x + share * (to.x - from.x),
      from.y + share * (to.y - from.y),
      from.zoom * (to.zoom / from.zoom) ** share,
    ];
  }
}

export class DiskViewport implements Viewport {
  readonly #polar: Float64Array;
  readonly #points: Float64Array;
  readonly #edges: Uint32Array;
  #view: DiskView = WHOLE_DISK;

  constructor({ layout, edges }: Loaded) {
    this.#polar = new Float64Array(layout);
    this.#points = preparePoints(this.#polar);
    this.#edges = edges;
  }

  get view(): number[] {
    return [...this.#view.centre, this.#view.turn];
  }

  set view([radius, angle, turn]: number[]) {
    this.#view = { centre: [Math.max(0, Math.min(32, radius)), angle], turn };
  }

  draw(painter: Painter, scene: Scene): Drawn {
    return drawDisk(painter, scene, this.#points, this.#edges, this.#view);
  }

  drag(from: Offset, to: Offset, size: Size): void {
    const place = ([x, y]: Offset) => [x / diskRadius(size), y / diskRadius(size)] as const;
    this.#view = dragged(this.#view, place(from), place(to));
  }

  /** In the disk, things grow by coming nearer to the middle. */
  zoom(factor: number, at: Offset, size: Size): void {
    const share = Math.max(-0.5, Math.min(0.5, Math.log(factor) / 2));
    this.drag([at[0] * share, at[1] * share], [0, 0], size);
  }

  approach([row]: readonly number[], share: number): void {
    this.#view = toward(
      this.#view,
      row === undefined ? [0, 0] : [this.#polar[2 * row], this.#polar[2 * row + 1]],
      share,
    );
  }
}
