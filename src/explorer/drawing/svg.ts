import { FONT_FAMILY, FONT_SIZE, LIGHT, type Painter, px, type Tone } from "./painter.js";

/** XML cannot hold control characters or lone surrogates, even escaped. */
function escaped(text: string): string {
  return text
    .replace(/[\p{Cc}\p{Surrogate}\ufffe\uffff]/gu, "\ufffd")
    .replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

export class SvgPainter implements Painter {
  readonly width: number;
  readonly height: number;
  readonly #parts: string[] = [];

  constructor(width: number, height: number) {
    this.width = width;
    this.height = height;
  }

  dots(centres: readonly number[], radius: number, tone: Tone): void {
    const steps = centres.map((value, at) => (at % 2 ? `${px(value)}h0` : `M${px(value)} `));
    this.stroke(steps.join(""), tone, 2 * radius);
  }

  stroke(path: string, tone: Tone, width = 1): void {
    if (path)
      this.#parts.push(
        `<path d="${path}" fill="none" stroke="${LIGHT[tone]}" stroke-width="${width}" stroke-linecap="round"/>`,
      );
  }

  text(text: string, x: number, y: number, tone: Tone): void {
    const halo = `stroke="${LIGHT.background}" stroke-width="3" stroke-linejoin="round" paint-order="stroke"`;
    this.#parts.push(
      `<text x="${px(x)}" y="${px(y + 0.35 * FONT_SIZE)}" fill="${LIGHT[tone]}" ${halo}>${escaped(text)}</text>`,
    );
  }

  /** The viewer chooses the font, so this errs on the wide side. */
  textWidth(text: string): number {
    const share = (sign: string) =>
      sign > "\u2e7f" || /[mwMW@%]/.test(sign) ? 1 : /[ijl.,' ]/.test(sign) ? 0.34 : /[A-Z]/.test(sign) ? 0.78 : 0.64;
    return FONT_SIZE * [...text].reduce((sum, sign) => sum + share(sign), 0);
  }

  /** A caption gets a line of its own, below the picture. */
  finish(title: string, caption?: string): string {
    if (caption) this.text(caption, 10, this.height + FONT_SIZE, "muted");
    const [width, height] = [this.width, this.height + (caption ? 2 * FONT_SIZE : 0)];
    const font = `font-family="${escaped(FONT_FAMILY)}" font-size="${FONT_SIZE}"`;
    return [
      `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" ${font}>`,
      `<title>${escaped(title)}</title>`,
      `<rect width="100%" height="100%" fill="${LIGHT.background}"/>`,
      ...this.#parts,
      "</svg>\n",
    ].join("\n");
  }
}
