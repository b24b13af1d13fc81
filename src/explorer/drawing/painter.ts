// The page and the SVG files draw through this, so they show the same picture.

export const LIGHT = {
  background: "#ffffff",
  text: "#1c2330",
  muted: "#5d6778",
  point: "#9bb4d8",
  added: "#c9670a",
  edge: "#c9d1de",
  near: "#0b7a60",
  focus: "#c0264b",
};

export type Tone = keyof typeof LIGHT;

export const DARK: Record<Tone, string> = {
  background: "#14181f",
  text: "#e4e8ef",
  muted: "#9aa5b6",
  point: "#4f6d9a",
  added: "#f0a04b",
  edge: "#343e4e",
  near: "#4fd1ad",
  focus: "#ff7a96",
};

export const FONT_SIZE = 12;
export const FONT_FAMILY = 'system-ui, "Hiragino Sans", "Noto Sans CJK JP", sans-serif';

export interface Painter {
  readonly width: number;
  readonly height: number;
  /** `centres` holds x and y in turn. */
  dots(centres: readonly number[], radius: number, tone: Tone): void;
  /** `path` is SVG path data. */
  stroke(path: string, tone: Tone, width?: number): void;
  /** From its left end, centred on `y`. */
  text(text: string, x: number, y: number, tone: Tone): void;
  textWidth(text: string): number;
}

export function circlePath(x: number, y: number, radius: number): string {
  return `M${x - radius} ${y}a${radius} ${radius} 0 1 0 ${2 * radius} 0a${radius} ${radius} 0 1 0 ${-2 * radius} 0`;
}

/** A coordinate as short as it can be drawn. */
export function px(value: number): number {
  return Math.round(value * 10) / 10;
}
