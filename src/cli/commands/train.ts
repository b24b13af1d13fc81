import { rm } from "node:fs/promises";
import { totalmem } from "node:os";
import { resolve } from "node:path";
import type { Command } from "commander";
import { hasCode, OptionError } from "../../errors.js";
import { type SaveOptions, saveOptions } from "../../io/options.js";
import { pickOptions, resolveOptions } from "../../options.js";
import { type EpochReport, type TrainOptions, type TrainProgress, trainOptions } from "../../train/words/options.js";
import { byteSize, grouped } from "../../wording.js";
import { defineCommand, OUTPUT_FLAG } from "../command.js";
import { cleanlyInterruptible } from "../exit.js";
import type { CommonFlags } from "../print.js";
import { printJson } from "../print.js";

type Flags = TrainOptions & SaveOptions & CommonFlags & { output: string; plot?: string; allowEmpty?: boolean };

/** A fastText model has a row for every bucket, used or not, and is loaded whole. */
function checkModelSize(options: TrainOptions): void {
  const { buckets, dim } = resolveOptions(trainOptions, options);
  if (4 * buckets * dim < totalmem()) return;
  throw new OptionError(
    `A fastText model of ${grouped(buckets)} buckets in ${dim} dimensions takes ${byteSize(4 * buckets * dim)}, more than this machine's memory. ` +
      "Lower --buckets or --dim, or save as .safetensors.",
    { code: "OVER_LIMIT" },
  );
}

async function run(paths: string[], flags: Flags): Promise<void> {
  const { checkTarget, prepareOutput, preparePicture, prepareStream } = await import("../output.js");
  const { Progress, timeLeft } = await import("../progress.js");
  const { formatToWrite } = await import("../../io/save.js");
  const { trainKeepingCheckpoint } = await import("../../train/words/train.js");
  const { output, from, checkpoint = output === "-" ? undefined : `${output}.checkpoint` } = flags;
  const options = { ...pickOptions(trainOptions, flags), checkpoint };
  const sources = [...paths, from, flags.phrases, flags.vocabulary];
  const write = output === "-" ? prepareStream(flags) : await prepareOutput(output, flags, sources);
  const draw = flags.plot && (await preparePicture(flags.plot, sources, flags));
  if (checkpoint) await checkTarget(checkpoint, sources);
  if (checkpoint && resolve(checkpoint) === resolve(output))
    throw new OptionError("--checkpoint needs a name that differs from the output's.", { code: "CONFLICTING_OPTIONS" });
  const isModel = formatToWrite(write.format, flags, Boolean(flags.subwords)) === "fasttext";
  if (isModel && flags.subwords) checkModelSize(options);
  if (isModel && flags.loss !== "hierarchical") options.keepOutputs = true;
  if (flags.keepOutputs && !isModel && write.format !== "safetensors")
    throw new OptionError("--keep-outputs needs a .safetensors file, or a fastText model.", {
      code: "FORMAT_CANNOT_HOLD",
    });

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
  const embedding = await cleanlyInterruptible((signal) =>
    trainKeepingCheckpoint({ paths }, { ...options, ...hooks, from, signal }).finally(() => progress.stop()),
  ).catch((error) => (flags.allowEmpty && hasCode(error, "NOTHING_TO_LEARN") ? undefined : Promise.reject(error)));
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
