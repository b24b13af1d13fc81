import type { Command } from "commander";
import { type SaveOptions, saveOptions } from "../formats/options.js";
import { pickOptions } from "../options.js";
import { type EpochReport, type TrainOptions, type TrainProgress, trainOptions } from "../train/options.js";
import { grouped } from "../wording.js";
import { type CommonFlags, defineCommand, OUTPUT_FLAG } from "./command.js";
import { printJson } from "./print.js";

type Flags = TrainOptions & SaveOptions & CommonFlags & { output: string };

async function run(paths: string[], flags: Flags): Promise<void> {
  const { prepareOutput } = await import("./output.js");
  const { Progress, timeLeft } = await import("./progress.js");
  const { train } = await import("../train/train.js");
  const write = await prepareOutput(flags.output, flags, paths);
  const progress = new Progress(flags.quiet);
  const epochs: EpochReport[] = [];
  let pace = "";
  const onProgress = ({ done, total, loss, seconds }: TrainProgress) => {
    if (total === undefined) return progress.update(0, `counting: ${grouped(done)} tokens`);
    pace = `${(done / seconds / 1e6).toFixed(2)}M tokens/s${done < total ? `, ${timeLeft(seconds, done, total)}` : ""}`;
    progress.update(done / total, `${Math.floor((100 * done) / total)}%, loss ${loss?.toFixed(4)}, ${pace}`);
  };
  const onEpoch = (report: EpochReport) => {
    epochs.push(report);
    progress.line(`Epoch ${report.epoch}: loss ${report.loss.toFixed(4)}, ${pace}`);
  };
  const hooks = { onProgress, onEpoch, onNotice: (message: string) => progress.line(message) };
  const embedding = await train({ paths }, { ...pickOptions(trainOptions, flags), ...hooks }).finally(() =>
    progress.stop(),
  );
  await write(embedding);
  if (flags.json) printJson({ output: flags.output, words: embedding.size, dim: embedding.dim, epochs });
}

export function addTrain(program: Command): void {
  defineCommand(program, "train <corpus...>", "train word vectors on files or folders of text; - is standard input", {
    ...trainOptions,
    ...saveOptions,
  })
    .requiredOption(...OUTPUT_FLAG)
    .action(run);
}
