import { rm } from "node:fs/promises";
import type { Command } from "commander";
import { hasCode } from "../../errors.js";
import { descriptorOf } from "../../io/bytes/descriptor.js";
import { type SaveOptions, saveOptions } from "../../io/options.js";
import { pickOptions } from "../../options.js";
import { type EpochReport, type TrainOptions, type TrainProgress, trainOptions } from "../../train/words/options.js";
import { grouped } from "../../wording.js";
import { defineCommand, OUTPUT_FLAG } from "../command.js";
import type { CommonFlags } from "../print.js";
import { printJson } from "../print.js";

type Flags = TrainOptions & SaveOptions & CommonFlags & { output: string; plot?: string; allowEmpty?: boolean };

async function run(paths: string[], flags: Flags): Promise<void> {
  const { claimFile, firstInterrupt, preparePicture, prepareVectors } = await import("../output.js");
  const { Progress, timeLeft } = await import("../progress.js");
  const { planTraining, runTraining } = await import("../../train/words/train.js");
  const { output, from, checkpoint = descriptorOf(output) === undefined ? `${output}.checkpoint` : undefined } = flags;
  const { check, write } = await prepareVectors(output, flags);
  const draw = flags.plot && (await preparePicture(flags.plot, flags));
  if (checkpoint) await claimFile(checkpoint, flags, { isReadBack: true });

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
  const hooks = { onProgress, onOutline: check, onEpoch, onNotice: (message: string) => progress.line(message) };
  const training = await planTraining({ ...pickOptions(trainOptions, flags), ...hooks, checkpoint, from });
  const { space, dim, rule, loss } = training.settings;
  const format = check({ space, dim, subwords: rule, needsOutputs: flags.keepOutputs });
  // fastText goes on training from a model's input and output vectors.
  const forFastText = format === "fasttext" &&
    loss === "negative" && { keepOutputs: true, finalVectors: training.settings.finalVectors ?? "input" };
  const embedding = await runTraining(
    { paths },
    {
      ...training,
      settings: { ...training.settings, ...forFastText },
      hooks: { ...training.hooks, signal: firstInterrupt() },
      inPlace: true,
    },
  )
    .finally(() => progress.stop())
    .catch((error) => (flags.allowEmpty && hasCode(error, "NOTHING_TO_LEARN") ? undefined : Promise.reject(error)));
  if (!embedding) return progress.line("There was nothing to train on, so nothing is written.");
  await write(embedding);
  if (checkpoint) await rm(checkpoint, { force: true });
  if (draw) await draw((await import("../../explorer/drawing/charts.js")).plotLoss(epochs));
  if (flags.json) printJson({ output, words: embedding.size, dim: embedding.dim, epochs });
}

export function addTrain(program: Command): void {
  const summary = "train word vectors on files or folders of text; - is standard input";
  defineCommand(program, "train <corpus...>", summary, { ...trainOptions, ...saveOptions })
    .option("--from <vectors>", "go on from this model, or start from these pre-trained vectors")
    .option("--plot <file>", "also draw the loss curve, as SVG")
    .option("--allow-empty", "for a shard: with nothing to train on, write nothing and succeed")
    .requiredOption(...OUTPUT_FLAG)
    .action(run);
}
