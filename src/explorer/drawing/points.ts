// Dots and labels, for the map and the disk alike.
import { FONT_SIZE, type Painter, type Tone } from "./painter.js";

/** Of the points in one cell of this many pixels, only the most important is drawn. */
const DOT_CELL = 3;
/** Labels keep clear of one another on a grid of this many pixels. */
const LABEL_CELL = 4;
/** Of the points in one cell of this many pixels, only the most important may get a label. */
const CANDIDATE_CELL = 14;
const LABEL_GAP = 7;
const LONGEST_LABEL = 32;

export interface Scene {
  readonly words: readonly string[];
  /** Not 0 for the rows that `expand` added. */
  readonly donors?: ArrayLike<number>;
  /** Rows to draw and label before all others, in this order. */
  readonly marks: ReadonlyMap<number, Tone>;
}

export interface Placed {
  /** On the screen: x and y in turn, for the first rows or for all. */
  readonly positions: Float32Array;
  /** Lower is more important. Without it, the first rows are. */
  readonly ranks?: Float32Array;
}

/** What was drawn, for finding what lies under the pointer. */
export interface Drawn {
  readonly labels: { row: number; left: number; top: number; right: number; bottom: number }[];
  readonly rows: readonly number[];
  readonly positions: Float32Array;
}

function visibleRows({ width, height }: Painter, { positions, ranks }: Placed): number[] {
  const columns = Math.ceil(width / DOT_CELL);
  const places = new Int32Array(columns * Math.ceil(height / DOT_CELL));
  const rows: number[] = [];
  for (let row = 0; 2 * row < positions.length; row++) {
    const x = positions[2 * row];
    const y = positions[2 * row + 1];
    if (!(x >= 0 && x < width && y >= 0 && y < height)) continue;
    const cell = ((y / DOT_CELL) | 0) * columns + ((x / DOT_CELL) | 0);
    if (places[cell] === 0) places[cell] = rows.push(row);
    else if (ranks && ranks[row] < ranks[rows[places[cell] - 1]]) rows[places[cell] - 1] = row;
  }
  return ranks ? rows.sort((a, b) => ranks[a] - ranks[b]) : rows;
}

/** Returns a function that claims a box, with a margin around it, if the box is on the screen and free. */
function boxClaimer({ width, height }: Painter) {
  const columns = Math.ceil(width / LABEL_CELL) + 1;
  const taken = new Uint8Array(columns * (Math.ceil(height / LABEL_CELL) + 1));
  return (left: number, top: number, right: number, bottom: number, margin: number): boolean => {
    if (!(left >= 0 && top >= 0 && right <= width && bottom <= height)) return false;
    const cellOf = (pixel: number, limit: number) => Math.floor(Math.max(0, Math.min(limit, pixel)) / LABEL_CELL);
    for (let line = cellOf(top - margin, height); line <= cellOf(bottom + margin, height); line++) {
      for (let cell = cellOf(left - margin, width), last = cellOf(right + margin, width); cell <= last; cell++)
        if (taken[line * columns + cell]) return false;
    }
    for (let line = cellOf(top, height); line <= cellOf(bottom, height); line++)
      taken.fill(1, line * columns + cellOf(left, width), line * columns + cellOf(right, width) + 1);
    return true;
  };
}

/** `isLeft` says on which side of its dot a label is tried first. */
export function drawPoints(painter: Painter, scene: Scene, placed: Placed, isLeft = (_x: number) => false): Drawn {
  const { words, donors, marks } = scene;
  const { positions } = placed;
  const rows = visibleRows(painter, placed);
  const marked = [...marks.keys()].filter((row) => 2 * row < positions.length);
  const [plain, added]: number[][] = [[], []];
  for (const row of rows) (donors?.[row] ? added : plain).push(positions[2 * row], positions[2 * row + 1]);
  const radius = rows.length > 5000 ? 1 : 2;
  painter.dots(plain, radius, "point");
  painter.dots(added, radius, "added");
  for (const row of marked.toReversed())
    painter.dots([positions[2 * row], positions[2 * row + 1]], 3.5, marks.get(row) as Tone);

  // Among many dots, fewer labels leave the shape of the cloud to be seen.
  const margin = rows.length > 5000 ? 14 : 5;
  const claim = boxClaimer(painter);
  for (const row of marked)
    claim(positions[2 * row] - 1, positions[2 * row + 1] - 1, positions[2 * row] + 1, positions[2 * row + 1] + 1, 0);
  const cells = new Uint8Array(Math.ceil(painter.width / CANDIDATE_CELL) * Math.ceil(painter.height / CANDIDATE_CELL));
  const isFirstInCell = (row: number) => {
    const cell =
      Math.floor(positions[2 * row + 1] / CANDIDATE_CELL) * Math.ceil(painter.width / CANDIDATE_CELL) +
      Math.floor(positions[2 * row] / CANDIDATE_CELL);
    const isFirst = cells[cell] === 0;
    cells[cell] = 1;
    return isFirst;
  };
  const labels: Drawn["labels"] = [];
  for (const row of new Set([...marked, ...rows.filter(isFirstInCell)])) {
    const word = words[row].length > LONGEST_LABEL ? `${words[row].slice(0, LONGEST_LABEL - 1)}…` : words[row];
    const [x, y, width] = [positions[2 * row], positions[2 * row + 1], painter.textWidth(word)];
    const sides = isLeft(x) ? [x - LABEL_GAP - width, x + LABEL_GAP] : [x + LABEL_GAP, x - LABEL_GAP - width];
    const isMarked = marks.has(row);
    const shifts = isMarked ? [0, -1, 1, -2, 2, -3, 3] : [0];
    const spots = shifts.flatMap((shift) => sides.map((left) => [left, y + shift * (FONT_SIZE + LABEL_CELL)]));
    const spot = spots.find(([left, middle]) =>
      claim(left, middle - FONT_SIZE / 2, left + width, middle + FONT_SIZE / 2, isMarked ? 0 : margin),
    );
    if (!spot) continue;
    painter.text(word, spot[0], spot[1], marks.get(row) ?? (donors?.[row] ? "added" : "text"));
    labels.push({
      row,
      left: spot[0],
      right: spot[0] + width,
      top: spot[1] - FONT_SIZE / 2,
      bottom: spot[1] + FONT_SIZE / 2,
    });
  }
  return { labels, rows: [...marked, ...rows], positions };
}

/** The row whose label is at a place, or else the nearest dot within reach. */
export function rowAt({ labels, rows, positions }: Drawn, x: number, y: number): number | undefined {
  const label = labels.find(({ left, right, top, bottom }) => x >= left && x <= right && y >= top && y <= bottom);
  if (label) return label.row;
  let [best, reach]: [number | undefined, number] = [undefined, 10];
  for (const row of rows) {
    const distance = Math.hypot(positions[2 * row] - x, positions[2 * row + 1] - y);
    if (distance < reach) [best, reach] = [row, distance];
  }
  return best;
}
