// The canvas: drawing, and the pointer and the keys that move it.
import { drag } from "d3-drag";
import { select } from "d3-selection";
import { DARK, LIGHT } from "../drawing/painter.js";
import { type Drawn, rowAt, type Scene } from "../drawing/points.js";
import { CanvasPainter } from "./canvas-painter.js";
import { byId } from "./dom.js";
import type { Offset, Viewport } from "./views.js";

const TRAVEL_MS = 450;
const KEY_STEP = 60;
const ARROWS: Record<string, Offset> = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const ZOOM_KEYS: Record<string, number> = { "+": 1.5, "=": 1.5, "-": 1 / 1.5 };

export class Picture {
  viewport?: Viewport;
  scene: Scene = { words: [], marks: new Map() };
  readonly #canvas = byId<HTMLCanvasElement>("picture");
  readonly #isDark = matchMedia("(prefers-color-scheme: dark)");
  readonly #onMove: () => void;
  #drawn?: Drawn;
  #frame = 0;
  #travel?: { rows: readonly number[]; start: number; done: number };

  constructor(onPick: (row: number) => void, onMove: () => void) {
    const canvas = this.#canvas;
    this.#onMove = onMove;
    const offset = (x: number, y: number): Offset => [x - canvas.clientWidth / 2, y - canvas.clientHeight / 2];
    const rowUnder = ({ offsetX, offsetY }: MouseEvent) => this.#drawn && rowAt(this.#drawn, offsetX, offsetY);
    const dragging = drag<HTMLCanvasElement, unknown>().container(canvas).clickDistance(4);
    select(canvas).call(
      dragging.on("drag", ({ x, y, dx, dy }) =>
        this.#move((viewport) => viewport.drag(offset(x - dx, y - dy), offset(x, y), this.#size)),
      ),
    );
    canvas.addEventListener("click", (event) => {
      const row = rowUnder(event);
      canvas.focus();
      if (row !== undefined) onPick(row);
    });
    canvas.addEventListener("mousemove", (event) => {
      const row = event.buttons ? undefined : rowUnder(event);
      canvas.title = row === undefined ? "" : this.scene.words[row];
      canvas.style.cursor = row === undefined ? "" : "pointer";
    });
    const onWheel = (event: WheelEvent) => {
      event.preventDefault();
      this.#move((viewport) =>
        viewport.zoom(
          2 ** (-event.deltaY / (event.deltaMode ? 10 : 300)),
          offset(event.offsetX, event.offsetY),
          this.#size,
        ),
      );
    };
    canvas.addEventListener("wheel", onWheel, { passive: false });
    canvas.addEventListener("keydown", (event) => {
      const [arrow, factor] = [ARROWS[event.key], ZOOM_KEYS[event.key]];
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (arrow)
        this.#move((viewport) => viewport.drag([0, 0], [arrow[0] * KEY_STEP, arrow[1] * KEY_STEP], this.#size));
      else if (factor) this.#move((viewport) => viewport.zoom(factor, [0, 0], this.#size));
      else if (event.key === "Home") this.travel([]);
      else return;
      event.preventDefault();
    });
    new ResizeObserver(() => this.redraw()).observe(canvas);
    this.#isDark.addEventListener("change", () => this.#applyColours());
    this.#applyColours();
  }

  /** Glides to some rows, or with none to the whole. */
  travel(rows: readonly number[]): void {
    const isStill = matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.#travel = { rows, start: isStill ? -Infinity : performance.now(), done: 0 };
    this.redraw();
  }

  redraw(): void {
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      this.#advance();
      this.#drawn = this.viewport?.draw(new CanvasPainter(this.#canvas, this.#colours), this.scene);
    });
  }

  get #size() {
    return { width: this.#canvas.clientWidth, height: this.#canvas.clientHeight };
  }

  get #colours() {
    return this.#isDark.matches ? DARK : LIGHT;
  }

  #applyColours(): void {
    for (const [tone, colour] of Object.entries(this.#colours))
      document.documentElement.style.setProperty(`--${tone}`, colour);
    this.redraw();
  }

  #advance(): void {
    const travel = this.#travel;
    if (!travel) return;
    const done = 1 - (1 - Math.min(1, (performance.now() - travel.start) / TRAVEL_MS)) ** 2;
    this.#move((viewport) => viewport.approach(travel.rows, (done - travel.done) / (1 - travel.done)));
    if (done < 1) this.#travel = { ...travel, done };
  }

  #move(change: (viewport: Viewport) => void): void {
    this.#travel = undefined;
    if (this.viewport) change(this.viewport);
    this.redraw();
    this.#onMove();
  }
}
