import { circlePath, px } from "../dist/explorer/drawing/painter.js";
import { SvgPainter } from "../dist/explorer/drawing/svg.js";

const STYLES = { umekomi: ["umekomi", "focus"], gensim: ["gensim", "near"], fasttext: ["fastText", "added"] };

/** Each tool's runs as a curve, with time on a logarithmic axis. */
export function plotQualityByTime(curves) {
  const painter = new SvgPainter(680, 400);
  const [left, right, top, bottom] = [60, 650, 60, 340];
  const across = (seconds) => px(left + ((right - left) * Math.log(seconds / 0.7)) / Math.log(250 / 0.7));
  const up = (quality) => px(bottom - ((bottom - top) * (quality - 0.1)) / 0.4);
  for (const quality of [0.1, 0.2, 0.3, 0.4, 0.5]) {
    painter.stroke(`M${left} ${up(quality)}H${right}`, "edge");
    painter.text(quality.toFixed(1), 26, up(quality), "muted");
  }
  for (const seconds of [1, 3, 10, 30, 100]) painter.text(`${seconds} s`, across(seconds) - 10, bottom + 14, "muted");
  for (const [tool, runs] of Object.entries(curves)) {
    const [name, tone] = STYLES[tool];
    const points = runs.map(({ seconds, quality }) => [across(seconds), up(quality)]);
    painter.stroke(points.map(([x, y], index) => `${index ? "L" : "M"}${x} ${y}`).join(""), tone, 2);
    painter.dots(points.flat(), 3.5, tone);
    for (const [index, [x, y]] of points.entries()) {
      if (runs[index].isDefault) painter.stroke(circlePath(x, y, 8), tone, 1.5);
      painter.text(String(runs[index].epochs), x + 8, y + 14, "muted");
    }
    painter.text(name, points.at(-1)[0] + 14, points.at(-1)[1] - 4, tone);
  }
  painter.text("Word similarity after training on 4 million tokens", 20, 20, "text");
  painter.text(
    "Mean Spearman on WordSim-353 and SimLex-999. Numbers are epochs; a ring marks the default.",
    20,
    38,
    "muted",
  );
  painter.text("Whole process on two cores", (left + right) / 2 - 80, bottom + 38, "text");
  return painter.finish("Quality against time for umekomi, gensim and fastText");
}
