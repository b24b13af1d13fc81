import type { Graph } from "../../graph/graph.js";
import { GraphArena, NO_NODE, trainQueriesTask } from "../../graph/kernel.js";
import { Random } from "../../math/random.js";
import { forEachJob } from "../../runtime/pool.js";
import type { Fitting, OldNodes } from "./fitting.js";
import { chooseRecipe } from "./recipes.js";
import { hasLoneRoot, spacingsOf } from "./starts.js";

/** Each thread has a table of gradients, which one thread must add up: more would gain nothing. */
const MOST_THREADS = 4;
/** In coordinates compared: about 2 ms, below which a job is not worth sending to a worker, and about 100 ms. */
const LEAST_JOB = 1e6;
const LONGEST_JOB = 5e7;

/** The nodes whose ranks a moving node can change: the families of the moving ones, and their descendants. */
function queriesOf({ parents, positives }: Graph, frozen: Uint8Array): Uint32Array {
  const touched = frozen.map((isFrozen) => 1 - isFrozen);
  for (const [node, parent] of parents.entries()) if (!frozen[node] && parent !== NO_NODE) touched[parent] = 1;
  const isTouched = (node: number) => touched[node] === 1;
  return Uint32Array.from(parents.keys()).filter(
    (node) => positives.count(node) > 0 && (isTouched(node) || positives.of(node).some(isTouched)),
  );
}

/** Points found by gradient descent on the ranks of each node's positives. Returns each node's. */
export async function trainPoints(graph: Graph, old: OldNodes, { settings, space, dim, pool, onProgress }: Fitting) {
  const { names, parents, positives, links } = graph;
  const nodeCount = names.length;
  const recipe = chooseRecipe(settings, space, dim, nodeCount, positives.pairCount);
  const { sampling, movesSubtrees } = recipe;
  const { epochs = recipe.epochs, lr = recipe.lr, seed } = settings;
  const frozen = old.frozen.slice();
  // A lone root stays at the origin, which gives depths and is-a scores their meaning.
  if (movesSubtrees && hasLoneRoot(parents)) frozen[0] = 1;
  const queries = queriesOf(graph, frozen);

  const pairsPerQuery =
    positives.pairCount / nodeCount + sampling.hardNegativeCount + sampling.candidateCount + sampling.uniformCount;
  const work = queries.length * pairsPerQuery * (dim + 10);
  const threadCount = Math.max(1, Math.min(pool.size, MOST_THREADS, Math.floor(work / LEAST_JOB)));
  const jobs = threadCount * Math.ceil(work / threadCount / LONGEST_JOB);
  const runner = threadCount > 1 ? pool : pool.inline;
  const shape = {
    hyperbolic: space === "poincare",
    nodeCount,
    dim,
    longestList: positives.longest,
    threadCount,
    sampling,
  };
  const tables = { positives: positives.table, links: links.table, parents, frozen, queries };
  const arena = new GraphArena(shape, movesSubtrees ? { ...tables, spacings: spacingsOf(parents, dim) } : tables);

  const random = new Random(seed);
  old.copyTo((node) => arena.point(node));
  recipe.start({ dim, parents, frozen, random, point: (node) => arena.point(node) });
  arena.kernel.settlePoints();
  for (let epoch = 0; epoch < epochs; epoch++) {
    const rate = lr * recipe.pace(epoch, epochs);
    if (!movesSubtrees) random.shuffle(arena.queries);
    await forEachJob(jobs, threadCount, (job, thread) => {
      const [first, end] = [job, job + 1].map((cut) => Math.floor((queries.length * cut) / jobs));
      return runner.run(trainQueriesTask, {
        thread: arena.threads[thread],
        first,
        end,
        rate: movesSubtrees ? 0 : rate,
        seed,
        number: epoch * jobs + job,
      });
    });
    if (movesSubtrees) arena.kernel.moveSubtrees(rate, epoch + 1);
    await onProgress({ done: epoch + 1, total: epochs });
  }
  arena.kernel.settlePoints();

  return (node: number) => arena.point(node);
}
