import { once } from "node:events";
import type { Command } from "commander";
import { pickOptions } from "../../options.js";
import { type TokenizeOptions, tokenizeOptions } from "../../text/options.js";
import { defineCommand } from "../command.js";
import type { CommonFlags } from "../print.js";
import { noticePrinter } from "../print.js";

async function run(paths: string[], flags: TokenizeOptions & CommonFlags): Promise<void> {
  const { spacedText, tokenize } = await import("../../text/tokenize.js");
  const corpus = { paths: paths.length > 0 ? paths : ["-"] };
  const options = { ...pickOptions(tokenizeOptions, flags), onNotice: noticePrinter(flags) };
  if (paths.length === 0 && process.stdin.isTTY) options.onNotice("Type some text. Ctrl-D ends it.");
  for await (const output of flags.json ? tokenize(corpus, options) : spacedText(corpus, options)) {
    if (!process.stdout.write(Array.isArray(output) ? `${JSON.stringify(output)}\n` : output))
      await once(process.stdout, "drain");
  }
}

export function addTokenize(program: Command): void {
  const summary = "print each line's tokens with spaces between; with no corpus, read standard input";
  defineCommand(program, "tokenize [corpus...]", summary, tokenizeOptions).action(run);
}
