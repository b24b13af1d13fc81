/** A problem with a file, a corpus or a query. The message names the place, the cause and the way out. */
export class InputError extends Error {
  override name = "InputError";
}

/** A corpus leaves nothing to learn from. */
export class EmptyCorpusError extends InputError {}

/** An option that is unknown, out of range or at odds with another. */
export class OptionError extends Error {
  override name = "OptionError";
}

const SYSTEM_CAUSES: Record<string, string> = {
  ENOENT: "no such file or folder exists",
  ENOTDIR: "a part of the path is not a folder",
  EISDIR: "it is a folder",
  EACCES: "permission is denied",
  EPERM: "permission is denied",
  EROFS: "the file system is read-only",
  EFBIG: "the file is larger than the system allows",
  EDQUOT: "the disk quota is used up",
  ENOSPC: "the disk is full",
};

/** Rewords an error of the operating system as an `InputError`. Any other error is returned as it is. */
export function explainSystemError(error: unknown, action: string): unknown {
  if (!(error instanceof Error && "errno" in error && "code" in error)) return error;
  return new InputError(`Cannot ${action}: ${SYSTEM_CAUSES[String(error.code)] ?? error.message}.`, { cause: error });
}
