import fc from "fast-check";
import { expect, test } from "vitest";
import {
  centredOn,
  dragged,
  preparePoints,
  toward,
  viewPoints,
  WHOLE_DISK,
} from "../dist/explorer/drawing/disk-view.js";
import { drawMap, WHOLE_MAP } from "../dist/explorer/drawing/map.js";
import { SvgPainter } from "../dist/explorer/drawing/svg.js";
import { principalLayout } from "../dist/explorer/layouts.js";
import { coverage, Embedding, hierarchy, plot, plotCoverage, plotLoss } from "../dist/index.js";
import { ballDistance, cosine, gaussians, randomDag, randomEmbedding, uniform } from "./support.js";

const between = (min, max) => fc.integer({ min: 1000 * min, max: 1000 * max }).map((value) => value / 1000);
const polar = fc.tuple(between(0, 5), between(-3, 3));
const place = fc.tuple(between(-0.6, 0.6), between(-0.6, 0.6));
const seen = (point, view) => [...viewPoints(preparePoints(point), view).places];
const inDisk = ([radius, angle]) => [Math.cos(angle), Math.sin(angle)].map((value) => value * Math.tanh(radius / 2));

test("any view keeps hyperbolic distances", () => {
  fc.assert(
    fc.property(polar, polar, polar, between(-3, 3), (a, b, centre, turn) => {
      expect(ballDistance(seen(a, { centre, turn }), seen(b, { centre, turn }))).toBeCloseTo(
        ballDistance(inDisk(a), inDisk(b)),
        4,
      );
    }),
  );
});

test("a drag is the Möbius translation that carries the gripped place along", () => {
  fc.assert(
    fc.property(polar, place, place, (centre, from, to) => {
      const view = centredOn(WHOLE_DISK, centre);
      const gripped = dragged(view, from, [0, 0]).centre;
      expect(seen(gripped, view)).toEqual(from.map((value) => expect.closeTo(value, 6)));
      expect(seen(gripped, dragged(view, from, to))).toEqual(to.map((value) => expect.closeTo(value, 6)));
    }),
  );
});

test("a point at radius 29 is reached, and its near neighbour is seen at its true distance", () => {
  const [far, beside] = [
    [29, 2],
    [29, 2 + 2 ** -40],
  ];
  const view = [0.3, 0.5, 0.9, 1].reduce(
    (current, share) => toward(current, far, share),
    centredOn(WHOLE_DISK, [20, -1]),
  );
  expect(Math.hypot(...seen(far, view))).toBeLessThan(1e-9);
  expect(ballDistance([0, 0], seen(beside, view))).toBeCloseTo(2 * Math.asinh(Math.sinh(29) * 2 ** -41), 2);
});

test("the map's first axis is the direction of most variance", () => {
  const random = uniform(2);
  const spread = gaussians(400, random);
  const embedding = Embedding.from(
    spread.map((value, row) => [
      `w${row}`,
      gaussians(6, random).map((noise, i) => 50 + 0.1 * noise + (i % 2 ? value : -value)),
    ]),
  );
  const across = [...principalLayout(embedding.matrix).filter((_, at) => at % 2 === 0)];
  const centred = (values) => values.map((value) => value - values.reduce((sum, each) => sum + each) / values.length);
  expect(Math.abs(cosine(centred(across), centred(spread)))).toBeGreaterThan(0.99);
});

test("labels never overlap or leave the picture", () => {
  const { words, matrix } = randomEmbedding(3000, 5);
  const marks = new Map([0, 1, 2, 3].map((row) => [row, "near"]));
  const { labels } = drawMap(new SvgPainter(500, 400), { words, marks }, principalLayout(matrix), WHOLE_MAP);
  expect(labels.length).toBeGreaterThan(50);
  const overlaps = (a, b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  expect(labels.filter((a) => a.left < 0 || a.right > 500 || labels.some((b) => overlaps(a, b)))).toEqual([]);
});

test("users' words stay text in every picture", async () => {
  const embedding = Embedding.from(["<script>", '"&', "a\0b", "猫", "e"].map((word, row) => [word, [row, row % 3, 1]]));
  const pictures = [
    await plot(embedding),
    await plot(embedding, { layout: "umap" }),
    plotCoverage(await coverage(["e x"], embedding), ["<script>"]),
  ];
  for (const svg of pictures) {
    expect(new Set(svg.match(/<\w+/g))).toEqual(new Set(["<svg", "<title", "<rect", "<path", "<text"]));
    expect(svg).toContain("&#60;script&#62;");
    expect(svg).not.toMatch(/\0|NaN|&(?!#\d+;)/);
  }
});

test("a disk above two dimensions says that it is a projection, and has arcs for its edges", async () => {
  const svg = await plot((await hierarchy(randomDag(60), { dim: 4 })).embedding, { centre: "n5" });
  expect(svg).toMatch(/A projection from 4 dimensions/);
  expect(svg.match(/A[\d.]+ [\d.]+ 0 0 [01]/g).length).toBeGreaterThan(3);
});

test("the loss curve falls as the loss does", () => {
  const [, path] = /d="(M[\d. ]+L[^"]*)"/.exec(
    plotLoss([3, 2, 1.5].map((loss, index) => ({ epoch: index + 1, loss }))),
  );
  const [, first, , second, , third] = path.match(/[\d.]+/g).map(Number);
  expect((second - first) / (third - second)).toBeCloseTo(2, 2);
});
