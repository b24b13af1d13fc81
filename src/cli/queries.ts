// Queries as people type them.
import type { Embedding } from "../embedding/embedding.js";
import { decoderFor } from "../options.js";
import { quoted } from "../wording.js";
import { type CommonFlags, noticePrinter } from "./print.js";

/** The lines of standard input, in the batches in which they arrive. */
export async function* typedLines(
  { encoding = "utf-8" }: { encoding?: string },
  each: string,
): AsyncGenerator<string[]> {
  if (process.stdin.isTTY) console.error(`Type ${each} a line. Ctrl-D ends.`);
  const decoder = decoderFor(encoding);
  let rest = "";
  const { takeStandardInput } = await import("../io/bytes/source.js");
  for await (const bytes of takeStandardInput()) {
    const lines = (rest + decoder.decode(bytes, { stream: true })).split(/\r?\n|\r(?!$)/);
    rest = lines.pop() as string;
    yield lines;
  }
  yield [rest];
}

/** Says which sense a name is taken for, where it has several. */
export function noteSenses(embedding: Embedding, name: string, flags: CommonFlags): void {
  if (embedding.vocabulary.find(name) !== undefined || !embedding.has(name)) return;
  const [taken, senses] = [embedding.words[embedding.rowOf(name)], embedding.senses(name)];
  const others = senses.filter((sense) => sense !== taken).map(quoted);
  if (others.length > 0)
    noticePrinter(flags)(`${quoted(name)} is taken as ${quoted(taken)}. There is also ${others.join(", ")}.`);
}
