import type { Command } from "commander";
import { type DictionaryOptions, dictionaryOptions } from "../../text/tokenizer/options.js";
import { grouped } from "../../wording.js";
import { defineCommand, libraryOptions } from "../command.js";
import { type CommonFlags, printResult } from "../print.js";

async function run(sources: string[], flags: DictionaryOptions & CommonFlags & { output: string }): Promise<void> {
  const options = libraryOptions(dictionaryOptions, flags);
  const { compileDictionary } = await import("../../text/tokenizer/japanese/compile-folder.js");
  const result = await compileDictionary(sources, flags.output, options);
  printResult(
    result,
    flags,
    () => `Compiled ${grouped(result.entries)} entries. Use them with --mecab-dictionary ${flags.output}`,
  );
}

export function addDictionary(program: Command): void {
  defineCommand(
    program,
    "dictionary <sources...>",
    "compile a MeCab dictionary's sources, or add CSV files such as NEologd's to IPADIC",
    dictionaryOptions,
  )
    .requiredOption("-o, --output <folder>", "folder to write")
    .action(run);
}
