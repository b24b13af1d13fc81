import { FONT_FAMILY, FONT_SIZE, type Painter, type Tone } from "../drawing/painter.js";

const widths = new Map<string, number>();

/** Clears a canvas, at the screen's resolution, for one frame. */
export class CanvasPainter implements Painter {
  readonly width: number;
  readonly height: number;
  readonly #context: CanvasRenderingContext2D;
  readonly #colours: Record<Tone, string>;

  constructor(canvas: HTMLCanvasElement, colours: Record<Tone, string>) {
    this.width = canvas.clientWidth;
    this.height = canvas.clientHeight;
    this.#colours = colours;
    const [width, height] = [this.width, this.height].map((size) => Math.round(size * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    this.#context = canvas.getContext("2d") as CanvasRenderingContext2D;
    this.#context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    this.#context.clearRect(0, 0, this.width, this.height);
    Object.assign(this.#context, { font: `${FONT_SIZE}px ${FONT_FAMILY}`, textBaseline: "middle" });
  }

  dots(centres: readonly number[], radius: number, tone: Tone): void {
    const context = this.#context;
    context.fillStyle = this.#colours[tone];
    for (let at = 0; at < centres.length; at += 2) {
      // At this size a square looks the same, and is drawn many times as fast.
      if (radius <= 1) context.fillRect(Math.round(centres[at]) - 1, Math.round(centres[at + 1]) - 1, 2, 2);
      else {
        context.beginPath();
        context.arc(centres[at], centres[at + 1], radius, 0, 2 * Math.PI);
        context.fill();
      }
    }
  }

  stroke(path: string, tone: Tone, lineWidth = 1): void {
    Object.assign(this.#context, { strokeStyle: this.#colours[tone], lineWidth }).stroke(new Path2D(path));
  }

  text(text: string, x: number, y: number, tone: Tone): void {
    // A plate keeps the text legible among dots.
    this.#context.fillStyle = `${this.#colours.background}d9`;
    this.#context.fillRect(x - 1, y - FONT_SIZE / 2 - 1, this.textWidth(text) + 2, FONT_SIZE + 2);
    this.#context.fillStyle = this.#colours[tone];
    this.#context.fillText(text, x, y);
  }

  textWidth(text: string): number {
    if (!widths.has(text)) widths.set(text, this.#context.measureText(text).width);
    return widths.get(text) as number;
  }
}
