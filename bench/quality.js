import { join } from "node:path";
import { evaluate, load } from "../dist/index.js";

/** Analogies among the 30,000 most frequent words, WordSim-353 and SimLex-999. */
export async function score(path, data) {
  const embedding = await load(path);
  const inData = (file) => join(data, "evaluation", file);
  const { analogies } = await evaluate(embedding, { analogies: inData("questions-words.txt"), restrict: 30000 });
  const spearman = async (file) => (await evaluate(embedding, { similarity: inData(file) })).similarity.spearman;
  return [analogies.accuracy, await spearman("wordsim353.tsv"), await spearman("simlex999.txt")];
}
