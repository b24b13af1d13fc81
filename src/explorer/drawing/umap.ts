// UMAP (McInnes, Healy and Melville 2018) on the most frequent words, with the next ones set among their nearest.
import { UMAP } from "umap-js";
import { Random } from "../../math/random.js";
import { fitLayout } from "./map.js";

const EPOCHS = 200;
/** Each other word goes from its nearest toward the mean of this many, but not so far as to blur the clusters. */
const ANCHORS = 4;
const LONGEST_PULL = 0.15;

export interface NeighborGraph {
  /** The words that UMAP itself lays out. */
  readonly core: number;
  readonly top: number;
  /** Each word's `top` nearest among the core, and the cosines with them. */
  readonly rows: ArrayLike<number>;
  readonly cosines: ArrayLike<number>;
}

function withOthers(core: number[][], { rows, top }: NeighborGraph): Float32Array {
  const layout = new Float32Array((2 * rows.length) / top);
  layout.set(core.flat());
  for (let word = core.length; 2 * word < layout.length; word++) {
    const [own, ...others] = Array.from({ length: ANCHORS }, (_, place) => core[rows[word * top + place]]);
    const pull = [0, 1].map((axis) => others.reduce((sum, other) => sum + (other[axis] - own[axis]) / ANCHORS, 0));
    const share = Math.min(1, LONGEST_PULL / Math.hypot(...pull));
    layout.set([own[0] + share * pull[0], own[1] + share * pull[1]], 2 * word);
  }
  return fitLayout(layout);
}

/** Yields after each epoch the share that is done, and a function that gives the layout. It starts from `start`. */
export function* umapEpochs(graph: NeighborGraph, start: Float32Array) {
  const { core, top } = graph;
  const random = new Random(1);
  const umap = new UMAP({ nNeighbors: top, nEpochs: EPOCHS, random: () => random.uniform() });
  const lists = (entry: (at: number) => number) =>
    Array.from({ length: core }, (_, word) => Array.from({ length: top }, (_, place) => entry(word * top + place)));
  umap.setPrecomputedKNN(
    lists((at) => graph.rows[at]),
    lists((at) => (at % top ? Math.max(0, 1 - graph.cosines[at]) : 0)),
  );
  // The library wants the vectors only to find the neighbours, which it has been given.
  umap.initializeFit(Array.from({ length: core }, () => [0]));
  for (const [word, point] of umap.getEmbedding().entries())
    point.splice(0, 2, 10 * start[2 * word], 10 * start[2 * word + 1]);
  for (let epoch = 1; epoch <= EPOCHS; epoch++) {
    umap.step();
    yield { share: epoch / EPOCHS, layout: () => withOthers(umap.getEmbedding(), graph) };
  }
}
