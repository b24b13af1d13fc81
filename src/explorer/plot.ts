import type { Embedding } from "../embedding/embedding.js";
import { resolveOptions } from "../options.js";
import { Pool, pause } from "../runtime/pool.js";
import { diskCaption, mapCaption } from "./drawing/captions.js";
import { drawDisk } from "./drawing/disk.js";
import { centredOn, preparePoints, WHOLE_DISK } from "./drawing/disk-view.js";
import { drawMap, viewAround, WHOLE_MAP } from "./drawing/map.js";
import { marksOf } from "./drawing/marks.js";
import { SvgPainter } from "./drawing/svg.js";
import { diskLayout, neighborGraph, principalLayout } from "./layouts.js";
import { type PlotOptions, plotOptions } from "./options.js";

async function umapLayout({ matrix }: Embedding, { threads, signal }: PlotOptions): Promise<Float32Array> {
  const graph = await Pool.use(threads, signal, (pool) => neighborGraph(matrix, pool));
  const { umapEpochs } = await import("./drawing/umap.js");
  for (const { share, layout } of umapEpochs(graph, principalLayout(matrix.slice(0, graph.core)))) {
    if (share === 1) return layout();
    await pause(signal);
  }
  throw new Error("UMAP ended early.");
}

/**
 * The map of an embedding, or the disk of a hyperbolic one, as SVG.
 * @example await writeFile("mammals.svg", await plot(embedding, { centre: "carnivore.n.01" }))
 */
export async function plot(embedding: Embedding, options: PlotOptions = {}): Promise<string> {
  const { layout: kind, centre, width, height } = resolveOptions(plotOptions, options);
  const { edges = [], provenance } = embedding.metadata;
  const row = centre === undefined ? undefined : embedding.rowOf(centre);
  const neighbors = centre === undefined ? [] : embedding.similar(centre).map(({ word }) => embedding.rowOf(word));
  const scene = { words: embedding.words, donors: provenance?.donors, marks: marksOf(row, neighbors, edges) };
  const painter = new SvgPainter(width, height);
  let caption = diskCaption(embedding.dim);
  if (embedding.space === "poincare") {
    const polar = diskLayout(embedding);
    const view = row === undefined ? WHOLE_DISK : centredOn(WHOLE_DISK, [polar[2 * row], polar[2 * row + 1]]);
    drawDisk(painter, scene, preparePoints(polar), edges, view);
  } else {
    const layout = kind === "umap" ? await umapLayout(embedding, options) : principalLayout(embedding.matrix);
    drawMap(painter, scene, layout, viewAround(layout, scene.marks.keys()) ?? WHOLE_MAP);
    caption = mapCaption(kind, layout.length / 2, embedding.size);
  }
  return painter.finish(caption, provenance ? `${caption} Added words are orange.` : caption);
}
