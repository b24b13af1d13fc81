import { InputError } from "../../errors.js";
import { Opener } from "../bytes/opener.js";
import { isTensorFile } from "./tensor.js";
import { TensorFile } from "./tensor-file.js";

interface Kind {
  readonly format: string;
  /** The latest. */
  readonly version: number;
  /** Whether the command that reads it also writes it. */
  readonly isReadBack?: boolean;
  /** Follows the path in the error for any other file. */
  readonly refusal: string;
}

/** Lends `work` a safetensors file of one of umekomi's own kinds, such as a map or a checkpoint. */
export function useOwnFile<Result>(
  path: string,
  kind: Kind,
  work: (file: TensorFile, version: number) => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  return Opener.use(signal, async (opener) => {
    const reader = await opener.seekable(await opener.open(path, kind));
    const file = isTensorFile(await reader.peek(9)) ? await TensorFile.open(reader) : undefined;
    if (file?.metadata.format !== kind.format)
      throw new InputError(`${path} ${kind.refusal}`, { code: "UNSUPPORTED", path });
    return work(file, await file.checkOwn(kind.version));
  });
}
