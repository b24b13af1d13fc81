// A command prepares its outputs before it reads anything, so that no long work ends in a refusal.
import { isatty } from "node:tty";
import type { Embedding } from "../embedding/embedding.js";
import { OptionError } from "../errors.js";
import { claimOutput, claimStream } from "../io/bytes/claims.js";
import { descriptorOf, STANDARD_OUTPUT } from "../io/bytes/descriptor.js";
import { checkWritable, writeWhole } from "../io/bytes/write-whole.js";
import { formatThatHolds, type Outline } from "../io/capacity.js";
import { checkIsNoLabelList } from "../io/label-paths.js";
import { type SaveOptions, saveOptions } from "../io/options.js";
import { checkOutput, writeOutput } from "../io/save.js";
import { pickOptions } from "../options.js";
import { counted, withoutControls } from "../wording.js";
import { firstInterrupt, secondInterrupt } from "./interrupt.js";
import { type CommonFlags, noticePrinter } from "./print.js";
import { rescue } from "./rescue.js";

export { firstInterrupt };

/** Makes sure that a file can be written, and that the command will not read it or write it twice. */
export async function claimFile(path: string, flags: CommonFlags, use?: { isReadBack: boolean }): Promise<void> {
  const descriptor = descriptorOf(path);
  if (descriptor === STANDARD_OUTPUT && flags.json)
    throw new OptionError(`${path} and --json would share standard output. Leave out one.`, {
      code: "CONFLICTING_OPTIONS",
    });
  if (descriptor !== undefined) return claimStream(descriptor, path);
  await checkWritable(path);
  checkIsNoLabelList(path);
  claimOutput(path, use);
}

/** Writes something that the work is done for. It goes on through a first Ctrl-C. */
export async function finishWriting(
  path: string,
  flags: CommonFlags,
  write: (signal: AbortSignal) => Promise<void>,
): Promise<void> {
  const explain = () => noticePrinter(flags)(`Finishing ${path} first. Press Ctrl-C again to lose it.`);
  firstInterrupt().addEventListener("abort", explain);
  await write(secondInterrupt()).finally(() => firstInterrupt().removeEventListener("abort", explain));
}

/** Prepares an output of text, and returns the function that writes it. */
export async function prepareText(path: string, flags: CommonFlags) {
  await claimFile(path, flags);
  const isTerminal = isatty(descriptorOf(path) ?? -1);
  return (text: string) =>
    finishWriting(path, flags, (signal) =>
      writeWhole([[path, [Buffer.from(isTerminal ? withoutControls(text) : text)]]], signal),
    );
}

export async function preparePicture(path: string, flags: CommonFlags) {
  if (descriptorOf(path) === undefined && !/\.svg$/i.test(path))
    throw new OptionError(`Pictures are SVG, so end ${path} in .svg.`, { code: "INVALID_OPTION", path });
  const write = await prepareText(path, flags);
  return async (svg: string) => {
    await write(svg);
    noticePrinter(flags)(`Wrote ${path}.`);
  };
}

export function wroteLine(paths: readonly string[], words: number, dim: number): string {
  return `Wrote ${paths.join(" and ")}: ${counted(words, "word")}, ${counted(dim, "dimension")}.`;
}

/** Prepares an output of vectors. `check` takes what is known of them so far, and gives the format that will hold them. */
export async function prepareVectors(path: string, flags: SaveOptions & CommonFlags) {
  if (isatty(descriptorOf(path) ?? -1))
    throw new OptionError("Vectors are not written to a terminal. Redirect the output, or name a file.", {
      code: "INVALID_OPTION",
      path,
    });
  const output = await checkOutput(path, pickOptions(saveOptions, flags));
  await claimFile(path, flags);
  for (const list of output.paths.slice(1)) claimOutput(list);
  const onNotice = noticePrinter(flags);
  const write = (embedding: Embedding) =>
    finishWriting(path, flags, async (signal) => {
      const rows = await writeOutput(embedding, output, { signal, onNotice }).catch(async (error) => {
        throw await rescue(embedding, path, error, signal);
      });
      onNotice(wroteLine(output.paths, rows, embedding.dim));
    });
  return { paths: output.paths, check: (outline: Outline) => formatThatHolds(output, outline), write };
}
