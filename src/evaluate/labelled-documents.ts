import type { Embedding } from "../embedding/embedding.js";
import { WordIndex } from "../embedding/word-index.js";
import { InputError } from "../errors.js";
import { pickOptions } from "../options.js";
import { documents, isRecordFile } from "../text/corpus/sources.js";
import { corpusOptionsFor } from "../text/corpus/word-counts.js";
import { documentOptions } from "../text/options.js";
import { tokenize } from "../text/tokenize.js";
import { counted, quoted } from "../wording.js";
import type { EvaluateOptions } from "./options.js";

const MOST_CLASSES = 1000;

export interface LabelledDocuments {
  readonly words: readonly string[];
  /** Each document's tokens, as places among the words, in rising order. */
  readonly tokens: readonly Uint32Array[];
  readonly labels: Uint32Array;
  readonly classes: readonly string[];
}

/** Reads a folder of class folders, or a table with a label field. All embeddings get the same tokens. */
export async function readLabelled(
  path: string,
  embeddings: readonly Embedding[],
  options: EvaluateOptions,
): Promise<LabelledDocuments> {
  const { signal, onNotice, textField, labelField = textField || isRecordFile(path) ? "label" : undefined } = options;
  const names: string[] = [];
  let unlabelled = 0;
  async function* lines() {
    for await (const { text, label } of documents(path, {
      ...pickOptions(documentOptions, options),
      labelField,
      signal,
      onNotice,
    })) {
      if (!label) unlabelled++;
      else if (names.push(label)) yield text.replaceAll("\n", " ");
    }
  }
  const words: string[] = [];
  const index = new WordIndex(words);
  const placeOf = (word: string) => index.find(word) ?? (index.add(word, words.length) && words.push(word) - 1);
  const tokens: Uint32Array[] = [];
  for await (const line of tokenize(lines(), corpusOptionsFor(embeddings, options)))
    tokens.push(new Uint32Array(line.map(placeOf) as number[]).sort());

  const classes = [...new Set(names)].sort();
  if (classes.length < 2 || classes.length > Math.min(MOST_CLASSES, names.length / 2)) {
    const example = classes.length > 0 ? `, such as ${quoted(classes[0])}` : "";
    throw new InputError(
      `${path} has ${counted(classes.length, "label")} on ${counted(names.length, "document")}${example}. It needs from 2 to ${MOST_CLASSES} classes ` +
        "of several documents: a folder for each class, or a table with `labelField`.",
      { code: "TOO_FEW_DOCUMENTS", path, found: names.length },
    );
  }
  if (unlabelled > 0) onNotice?.(`Left out ${counted(unlabelled, "document")} with no label.`);
  return { words, tokens, labels: Uint32Array.from(names, (name) => classes.indexOf(name)), classes };
}
