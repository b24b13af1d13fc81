import type { Command } from "commander";
import { STANDARD_OUTPUT, writeToDescriptor } from "../../io/bytes/descriptor.js";
import type { LoadOptions } from "../../io/options.js";
import { pickOptions } from "../../options.js";
import { type TokenizeOptions, tokenizeOptions } from "../../text/options.js";
import { withoutControls } from "../../wording.js";
import { defineCommand } from "../command.js";
import type { CommonFlags } from "../print.js";
import { noticePrinter, printJsonLines } from "../print.js";

async function run(
  paths: string[],
  flags: Omit<TokenizeOptions, "vectors"> & CommonFlags & { vectors?: string },
): Promise<void> {
  const { spacedText, tokenBatches } = await import("../../text/tokenize.js");
  const corpus = { paths: paths.length > 0 ? paths : ["-"] };
  const { mecabDictionary, userDictionary } = flags as LoadOptions;
  const vectors =
    flags.vectors === undefined
      ? undefined
      : await (await import("../input.js")).openVectors(flags.vectors, { mecabDictionary, userDictionary });
  const options = { ...pickOptions(tokenizeOptions, flags), vectors, onNotice: noticePrinter(flags) };
  if (paths.length === 0 && process.stdin.isTTY) options.onNotice("Type some text. Ctrl-D ends it.");
  if (flags.json) {
    for await (const lines of tokenBatches(corpus, options)) if (lines.length > 0) await printJsonLines(lines);
    return;
  }
  // Another program must get the very tokens that training takes, so only a terminal gets escapes.
  for await (const bytes of spacedText(corpus, options))
    await writeToDescriptor(
      STANDARD_OUTPUT,
      process.stdout.isTTY ? withoutControls(Buffer.from(bytes).toString()) : bytes,
    );
}

export function addTokenize(program: Command): void {
  const summary = "print each line's tokens with spaces between; with no corpus, read standard input";
  defineCommand(program, "tokenize [corpus...]", summary, tokenizeOptions)
    .option("--vectors <file>", "split and spell the text as this embedding does")
    .action(run);
}
