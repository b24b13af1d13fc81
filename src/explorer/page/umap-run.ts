import { type Loaded, request } from "./api.js";
import { showProblem } from "./dom.js";

export interface UmapRun {
  share: number;
  layout?: Float32Array;
}

const runs: UmapRun[] = [];

/** The state of an embedding's UMAP, which is started in a worker when it is first asked for. */
export function umapOf({ index, layout }: Loaded, onProgress: () => void): UmapRun {
  if (runs[index]) return runs[index];
  runs[index] = { share: 0 };
  const start = async () => {
    const graph = await (await request(`${index}/graph`)).arrayBuffer();
    const worker = new Worker(new URL("./umap-worker.ts", import.meta.url), { type: "module" });
    worker.addEventListener("error", ({ message }) => showProblem(new Error(`UMAP failed: ${message}`)));
    worker.addEventListener("message", ({ data }: MessageEvent<UmapRun>) => {
      runs[index] = data;
      if (data.share === 1) worker.terminate();
      onProgress();
    });
    worker.postMessage({ graph, start: new Float32Array(layout) }, [graph]);
  };
  start().catch(showProblem);
  return runs[index];
}
