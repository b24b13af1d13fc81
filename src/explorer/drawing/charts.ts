import { grouped } from "../../wording.js";
import { circlePath, px, type Tone } from "./painter.js";
import { SvgPainter } from "./svg.js";

/**
 * The loss of each epoch, as SVG.
 * @example const svg = plotLoss(reports) // those that `onEpoch` was given
 */
export function plotLoss(epochs: readonly { epoch: number; loss: number }[]): string {
  const painter = new SvgPainter(640, 400);
  const [left, right, top, bottom] = [70, 610, 40, 350];
  const scale = (values: number[], from: number, to: number) => {
    const [low, high] = [Math.min, Math.max].map((pick) => values.reduce((a, b) => pick(a, b), values[0] ?? 0));
    return {
      low,
      high,
      place: (value: number) => px(high > low ? from + ((value - low) / (high - low)) * (to - from) : (from + to) / 2),
    };
  };
  const across = scale(
    epochs.map(({ epoch }) => epoch),
    left + 10,
    right - 10,
  );
  const up = scale(
    epochs.map(({ loss }) => loss),
    bottom - 10,
    top + 10,
  );
  for (const loss of new Set([0, 1, 2, 3, 4].map((step) => up.low + (step / 4) * (up.high - up.low)))) {
    painter.stroke(`M${left} ${up.place(loss)}H${right}`, "edge");
    painter.text(loss.toFixed(3), 20, up.place(loss), "muted");
  }
  for (const { epoch } of epochs.filter((_, index) => index % Math.ceil(epochs.length / 12) === 0))
    painter.text(String(epoch), across.place(epoch) - painter.textWidth(String(epoch)) / 2, bottom + 12, "muted");
  const points = epochs.map(({ epoch, loss }) => [across.place(epoch), up.place(loss)]);
  painter.stroke(points.map(([x, y], index) => `${index ? "L" : "M"}${x} ${y}`).join(""), "near", 2);
  painter.dots(points.flat(), 3, "near");
  painter.text("Loss for each predicted word, in nats", 20, 20, "text");
  painter.text("Epoch", (left + right) / 2 - 18, bottom + 34, "text");
  return painter.finish("Training loss");
}

interface Overlap {
  readonly tokens: number;
  readonly embeddings: readonly unknown[];
  readonly regions: readonly { knownTo: readonly number[]; words: number; tokens: number }[];
}

const SET_TONES: Tone[] = ["near", "focus", "added"];

/**
 * Which words of a corpus each embedding knows, as SVG. It is an UpSet diagram, which stays readable past three sets:
 * a bar for each region of the overlap, and a dot for each embedding that knows it.
 * @example const svg = plotCoverage(await coverage("articles/", [a, b]), ["a.bin", "b.bin"])
 */
export function plotCoverage({ regions, tokens, embeddings }: Overlap, names: readonly string[] = []): string {
  const shown = regions.filter(({ words }) => words > 0).sort((a, b) => b.words - a.words);
  const top = 50 + 20 * embeddings.length;
  const barLeft = 40 + 24 * embeddings.length;
  const painter = new SvgPainter(barLeft + 600, top + 28 * shown.length + 10);
  const column = (index: number) => 30 + 24 * index;
  for (const index of embeddings.keys()) {
    painter.stroke(`M${column(index)} ${28 + 20 * index}V${painter.height - 20}`, "edge");
    painter.text(
      names[index] ?? `embedding ${index + 1}`,
      column(index) - 4,
      20 + 20 * index,
      SET_TONES[index % SET_TONES.length],
    );
  }
  for (const [line, region] of shown.entries()) {
    const y = top + 28 * line;
    for (const index of embeddings.keys()) {
      if (region.knownTo.includes(index)) painter.dots([column(index), y], 6, SET_TONES[index % SET_TONES.length]);
      else painter.stroke(circlePath(column(index), y, 5), "edge");
    }
    const end = px(barLeft + (320 * region.words) / shown[0].words);
    painter.stroke(`M${barLeft} ${y}H${end}`, "point", 12);
    const share = `${((100 * region.tokens) / tokens).toFixed(1)}% of tokens`;
    painter.text(
      `${grouped(region.words)} words, ${share}${region.knownTo.length ? "" : ", known to none"}`,
      end + 14,
      y,
      "text",
    );
  }
  return painter.finish("Words of the corpus that each embedding knows");
}
