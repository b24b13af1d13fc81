import { InputError } from "../../errors.js";
import { sourceName } from "../../io/bytes/source.js";
import { decodeText } from "../../io/bytes/text-file.js";
import { isVectorFile } from "../../io/reading/is-vector-file.js";
import { resolveOptions } from "../../options.js";
import { quoted } from "../../wording.js";
import { type DocumentOptions, documentOptions, type SourceSettings } from "../options.js";
import { countLineEnds, withLineFeeds } from "../tokenizer/normalize.js";
import { listFiles, listsOfVectors, openUnpacked } from "./folders.js";

export interface Document {
  text: string;
  label?: string;
}

type Sentence = string | readonly string[];

/** A file or a folder, several of them, or sentences: each a line of text or an array of tokens. */
export type Corpus = string | { paths: readonly string[] } | Iterable<Sentence> | AsyncIterable<Sentence>;

/** A part of a document: text with line feeds for line ends, or one sentence's tokens. */
export interface Piece {
  readonly content: Sentence;
  readonly label?: string;
  /** A record's own id, or the path of a file in a folder. */
  readonly id?: string;
  readonly endsDocument: boolean;
  /** True for a plain text file that was named on its own, where each line can stand as a document. */
  readonly isLineFile?: boolean;
}

/** A sentence of tokens is one line. */
export function lineCountOf({ content }: Piece): number {
  return typeof content === "string" ? countLineEnds(content) : 1;
}

function corpusPaths(corpus: Corpus): readonly string[] | undefined {
  return typeof corpus === "string" ? [corpus] : "paths" in corpus ? corpus.paths : undefined;
}

/** What messages call a corpus. */
export function corpusName(corpus: Corpus): string {
  const paths = corpusPaths(corpus);
  return paths?.length === 1 ? sourceName(paths[0]) : "the corpus";
}

async function* chosenLines(pieces: AsyncIterable<string>, { skipLines, keepLines }: SourceSettings) {
  let line = 0;
  /** Where line `wanted` starts in a piece, or the piece's end. */
  const advance = (piece: string, from: number, wanted: number) => {
    let at = from;
    for (; line < wanted && piece.includes("\n", at); line++) at = piece.indexOf("\n", at) + 1;
    return line < wanted ? piece.length : at;
  };
  for await (const piece of pieces) {
    const start = advance(piece, 0, skipLines);
    const end = keepLines ? advance(piece, start, skipLines + keepLines) : piece.length;
    if (start < end) yield piece.slice(start, end);
    if (end < piece.length) return;
  }
}

export function isRecordFile(path: string): boolean {
  return /\.(jsonl|ndjson|csv|tsv)(\.(gz|bz2|xz))?$/i.test(path);
}

/** WikiExtractor's two outputs have no extension, and JSON may have any. */
const RECORDS = /^(\ufeff)?\s*(<doc id="|(\[\s*)?\{\s*"[^"\n]*" *:)/;

export function holdsRecords(path: string, head: Buffer, { textField }: SourceSettings): boolean {
  return Boolean(textField) || isRecordFile(path) || RECORDS.test(head.toString("utf8", 0, 200));
}

async function* readFiles(paths: readonly string[], given: SourceSettings): AsyncGenerator<Piece> {
  const layouts = new Set<string>();
  // A folder may hold thousands of tables of one kind.
  const onTable = (description: string, layout: string) =>
    layouts.size < layouts.add(layout).size && given.onNotice?.(description);
  const settings = { ...given, onTable };
  const files = await listFiles(paths, settings);
  const wordLists = await listsOfVectors(files, settings);
  for (const { path, label, id } of files) {
    if (wordLists.has(path)) continue;
    const { reader, head } = await openUnpacked(path, settings.signal);
    if (id && isVectorFile(head)) {
      await reader.close();
      settings.onNotice?.(`Left out ${path}, which holds vectors.`);
      continue;
    }
    const texts = chosenLines(decodeText(reader, settings), settings);
    if (holdsRecords(path, head, settings)) {
      const { readRecords } = await import("./records.js");
      for await (const records of readRecords(texts, reader.name, settings)) {
        for (const record of records)
          yield { content: `${record.text}\n`, label: record.label ?? label, id: record.id, endsDocument: true };
      }
      continue;
    }
    let last = "\n";
    for await (last of texts) yield { content: last, label, id, isLineFile: !id, endsDocument: false };
    yield { content: last.endsWith("\n") ? "" : "\n", label, id, isLineFile: !id, endsDocument: true };
  }
}

async function* readSentences(sentences: AsyncIterable<Sentence>, { signal }: SourceSettings): AsyncGenerator<Piece> {
  for await (const sentence of sentences) {
    signal?.throwIfAborted();
    if (typeof sentence === "string")
      yield { content: `${withLineFeeds(sentence).replace(/\n$/, "")}\n`, endsDocument: true };
    else if (Array.isArray(sentence) && sentence.every((token) => typeof token === "string"))
      yield { content: sentence, endsDocument: true };
    else
      throw new InputError(`A sentence must be a string or an array of strings, not ${quoted(String(sentence))}.`, {
        code: "MALFORMED",
      });
  }
}

/** Reads a corpus once, as a stream. */
export function readPieces(corpus: Corpus, settings: SourceSettings): AsyncGenerator<Piece> {
  const paths = corpusPaths(corpus);
  return paths ? readFiles(paths, settings) : readSentences(corpus as AsyncIterable<Sentence>, settings);
}

/**
 * The documents of a corpus: its text files, or the rows of its tables. A label is the value of `labelField`, or the
 * name of the folder that the file lies in, just below the one given.
 * @example for await (const { text, label } of documents("articles/")) console.log(label, text.length)
 */
export async function* documents(
  paths: string | { paths: readonly string[] },
  options: DocumentOptions = {},
): AsyncGenerator<Document> {
  let text = "";
  for await (const { content, label, endsDocument } of readPieces(paths, {
    ...options,
    ...resolveOptions(documentOptions, options),
  })) {
    text += content;
    if (!endsDocument) continue;
    yield { text: text.slice(0, -1), label };
    text = "";
  }
}
