// umekomi/browser: the readers and the queries of the library, for a web page.
import { Embedding } from "../embedding/embedding.js";
import { InputError } from "../errors.js";
import { ByteReader } from "../io/bytes/byte-reader.js";
import { loadOptions } from "../io/options.js";
import { readVectorFile } from "../io/reading/read.js";
import { type Given, type Hooks, resolveOptions } from "../options.js";

export { type AddedWord, added } from "../embedding/added.js";
export { Embedding, type Neighbor } from "../embedding/embedding.js";
export { UnknownWordError } from "../embedding/vocabulary.js";
export { type ErrorCode, type ErrorFacts, InputError, OptionError } from "../errors.js";

const { space, encoding, limit, keepAdded } = loadOptions;
const pageOptions = { space, encoding, limit, keepAdded };

export interface LoadOptions extends Given<typeof pageOptions>, Hooks {
  /** Read only the rows of these words. */
  words?: Iterable<string>;
  /** The words of a file that holds bare numbers. */
  labels?: readonly string[];
}

async function blobOf(source: string | URL | Blob | BufferSource, name: string, signal?: AbortSignal): Promise<Blob> {
  if (typeof source !== "string" && !(source instanceof URL)) return new Blob([source]);
  const response = await fetch(source, { signal });
  if (!response.ok)
    throw new InputError(`Cannot read ${name}: the server answers ${response.status}.`, {
      code: "CANNOT_READ",
      path: name,
      found: response.status,
    });
  return response.blob();
}

async function unpacked(blob: Blob, name: string): Promise<Blob> {
  const [first, second] = new Uint8Array(await blob.slice(0, 2).arrayBuffer());
  if (first !== 0x1f || second !== 0x8b) return blob;
  return new Response(blob.stream().pipeThrough(new DecompressionStream("gzip"))).blob().catch(() => {
    throw new InputError(`${name} is a damaged gzip archive. The download may be incomplete.`, {
      code: "DAMAGED_FILE",
      path: name,
    });
  });
}

/**
 * Reads an embedding from an address, a file or bytes, plain or in gzip.
 * @example const vectors = await load("/vectors.safetensors")
 */
export async function load(
  source: string | URL | Blob | BufferSource,
  { words, labels, ...options }: LoadOptions = {},
): Promise<Embedding> {
  const settings = resolveOptions(pageOptions, options);
  const name =
    source instanceof File
      ? source.name
      : typeof source === "string" || source instanceof URL
        ? String(source)
        : "the file";
  const blob = await unpacked(await blobOf(source, name, options.signal), name);
  const readAt = async (target: Uint8Array, position: number) => {
    options.signal?.throwIfAborted();
    target.set(new Uint8Array(await blob.slice(position, position + target.length).arrayBuffer()));
  };
  const contents = await readVectorFile(new ByteReader({ size: blob.size, readAt }, name), {
    ...options,
    ...settings,
    wanted: words && new Set(words),
    seekable: async (reader) => reader,
    labels: async () => labels && { name: "labels", text: labels.join("\n") },
  });
  return new Embedding(contents);
}
