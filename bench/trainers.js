// The command that trains with each tool, from umekomi's option names. Each returns the file that it will write.
import { flagName } from "../dist/options.js";
import { peerProgram, python, umekomi } from "./process.js";

/** word2vec's numbers for a mode, which is model:loss:dimensions and then :3-6 for subwords. */
export function settingsOf(mode) {
  const [model, loss, dim, subwords] = mode.split(":");
  const lr = subwords || model === "cbow" ? 0.05 : 0.025;
  return {
    model,
    loss,
    dim: Number(dim),
    window: 5,
    negative: 5,
    minCount: 5,
    sample: 1e-3,
    lr,
    ...(subwords && { subwords }),
  };
}

export const trainers = {
  umekomi(corpus, name, options) {
    const flags = Object.entries(options).flatMap(([option, value]) => [flagName(option), value]);
    return { command: umekomi("train", corpus, "-o", `${name}.bin`, "--quiet", ...flags), output: `${name}.bin` };
  },
  gensim: (corpus, name, options) => ({
    command: python("gensim_train.py", corpus, `${name}.bin`, JSON.stringify(options)),
    output: `${name}.bin`,
  }),
  fasttext(
    corpus,
    name,
    { model, loss, dim, window, negative, minCount, sample, lr, epochs, threads, subwords = "0-0" },
  ) {
    const [minn, maxn] = subwords.split("-");
    const flags = Object.entries({
      ...{ input: corpus, output: name, epoch: epochs, thread: threads, lr, verbose: 0 },
      ...{ dim, ws: window, neg: negative, minCount, t: sample, loss: loss === "negative" ? "ns" : "hs" },
      ...{ minn, maxn, bucket: maxn > 0 ? 2e6 : 0 },
    });
    return {
      command: [peerProgram("fasttext"), model, ...flags.flatMap(([flag, value]) => [`-${flag}`, value])],
      output: `${name}.vec`,
    };
  },
};
