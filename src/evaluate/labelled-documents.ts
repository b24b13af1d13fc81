import type { Embedding } from "../embedding/embedding.js";
import { InputError } from "../errors.js";
import { resolveOptions } from "../options.js";
import { Pool } from "../runtime/pool.js";
import type { EncodedDocument } from "../text/corpus/document-index.js";
import { encodeCorpus } from "../text/corpus/encode.js";
import { isRecordFile } from "../text/corpus/sources.js";
import { readSpool, Spool } from "../text/corpus/spool.js";
import { corpusOptionsFor } from "../text/corpus/word-counts.js";
import { corpusOptions } from "../text/options.js";
import type { Tokenizer } from "../text/tokenizer/tokenizer.js";
import { counted, quoted } from "../wording.js";
import type { EvaluateOptions } from "./options.js";

const MOST_CLASSES = 1000;

export interface LabelledDocuments {
  readonly words: readonly string[];
  readonly tokenizer: Tokenizer;
  /** Each document's tokens, as places among the words, in rising order. */
  readonly tokens: readonly Uint32Array[];
  readonly labels: Uint32Array;
  readonly classes: readonly string[];
}

function sortedTokens(spool: Spool, { offset, length }: EncodedDocument): Uint32Array {
  const ids = new Uint32Array(length);
  readSpool(spool.descriptor, offset, ids);
  // Id 0 ends a sentence, and words count from 1.
  return ids
    .sort()
    .subarray(ids.lastIndexOf(0) + 1)
    .map((id) => id - 1);
}

/** Reads a folder of class folders, or a table with a label field. All embeddings get the same tokens. */
export async function readLabelled(
  path: string,
  embeddings: readonly Embedding[],
  options: EvaluateOptions,
): Promise<LabelledDocuments> {
  const { signal, onNotice, textField, labelField = textField || isRecordFile(path) ? "label" : undefined } = options;
  const settings = {
    ...resolveOptions(corpusOptions, corpusOptionsFor(embeddings, options)),
    labelField,
    signal,
    onNotice,
  };
  const { words, names, tokens, unlabelled, tokenizer } = await Spool.use((spool) =>
    Pool.use(settings.threads, signal, async (pool) => {
      const { table, documents, tokenizer } = await encodeCorpus(path, settings, { pool, spool, keepsDocuments: true });
      const labelled = documents.filter(({ labels }) => labels.length > 0);
      return {
        words: table.list().words.slice(1),
        tokenizer,
        names: labelled.map(({ labels }) => labels[0]),
        tokens: labelled.map((document) => sortedTokens(spool, document)),
        unlabelled: documents.length - labelled.length,
      };
    }),
  );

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
  return { words, tokenizer, tokens, labels: Uint32Array.from(names, (name) => classes.indexOf(name)), classes };
}
