import { umapEpochs } from "../drawing/umap.js";

const FRAME_MS = 250;

addEventListener("message", ({ data: { graph, start } }: MessageEvent<{ graph: ArrayBuffer; start: Float32Array }>) => {
  const [core, top] = new Uint32Array(graph, 0, 2);
  const count = (graph.byteLength - 8) / 8;
  const [rows, cosines] = [new Uint32Array(graph, 8, count), new Float32Array(graph, 8 + 4 * count)];
  let shown = 0;
  for (const { share, layout } of umapEpochs({ core, top, rows, cosines }, start)) {
    if (share < 1 && performance.now() - shown < FRAME_MS) continue;
    shown = performance.now();
    postMessage({ share, layout: layout() });
  }
});
