import { join } from "node:path";
import { evaluate, load } from "../dist/index.js";

/** In English: analogies among the 30,000 most frequent words, WordSim-353 and SimLex-999. In Japanese: no analogies, and JWSAN's two scores. */
export async function score(path, data, language = "en") {
  const embedding = await load(path);
  const inData = (file) => join(data, "evaluation", file);
  const spearman = async (file, scoreColumn) =>
    (await evaluate(embedding, { similarity: inData(file), scoreColumn })).similarity.spearman;
  if (language === "ja")
    return [
      Number.NaN,
      await spearman("jwsan-1400.csv", "similarity"),
      await spearman("jwsan-1400.csv", "association"),
    ];
  const { analogies } = await evaluate(embedding, { analogies: inData("questions-words.txt"), restrict: 30000 });
  return [analogies.accuracy, await spearman("wordsim353.tsv"), await spearman("simlex999.txt")];
}

/** The mean of each field over some runs. */
export function means(runs) {
  return runs[0].map((_, field) => runs.reduce((sum, run) => sum + run[field], 0) / runs.length);
}
