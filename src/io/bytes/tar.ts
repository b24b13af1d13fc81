import { pipeline, Readable } from "node:stream";
import { extract } from "tar-stream";
import { damaged, InputError } from "../../errors.js";
import { ByteReader } from "./byte-reader.js";

export interface TarMember {
  readonly name: string;
  /** Valid until the next member is asked for. */
  readonly reader: ByteReader;
}

/** The files of an unpacked tar archive, in one pass. */
export async function* tarMembers(archive: ByteReader): AsyncGenerator<TarMember> {
  const explain = (error: unknown) =>
    error instanceof InputError ? error : damaged(archive.name, "it is not a whole tar archive");
  const entries = extract();
  // Errors reach the reader through the entries, so the callback has nothing to do.
  pipeline(Readable.from(archive.pieces()), entries, () => {});
  try {
    for await (const entry of entries) {
      const pieces = entry[Symbol.asyncIterator]() as AsyncIterator<Buffer>;
      const next = () => pieces.next().catch((error) => Promise.reject(explain(error)));
      const name = entry.header.name.replace(/^\.\//, "");
      // Closing this reader leaves the entry alone, since ending it early would end the archive.
      const reader = new ByteReader({ [Symbol.asyncIterator]: () => ({ next }) }, `${name} in ${archive.name}`);
      if (entry.header.type === "file") yield { name, reader };
      while (!(await next()).done);
    }
  } catch (error) {
    throw explain(error);
  } finally {
    await archive.close();
  }
}
