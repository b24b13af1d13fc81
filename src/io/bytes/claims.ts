// A command claims its outputs before it reads anything. Each file is checked against them where it is opened, so no
// flag, link or folder can lead to an input being overwritten. The library's calls claim nothing.
import { type BigIntStats, existsSync, fstatSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { OptionError } from "../../errors.js";

/** By device and inode, or for a file that does not exist yet by its real path. */
const claims = new Map<string, { path: string; isReadBack: boolean }>();

const identityOf = (stats?: BigIntStats) => (stats?.isFile() ? `${stats.dev}:${stats.ino}` : undefined);

function identityAt(place: string | number): string | undefined {
  try {
    return identityOf(
      typeof place === "number" ? fstatSync(place, { bigint: true }) : statSync(place, { bigint: true }),
    );
  } catch {
    // Whoever opens it reports the cause.
    return undefined;
  }
}

/** `isReadBack` is for a checkpoint, which its own run reads. */
export function claimOutput(path: string, { isReadBack = false } = {}): void {
  const key =
    identityAt(path) ?? (existsSync(dirname(path)) ? join(realpathSync(dirname(path)), basename(path)) : path);
  claim(key, path, isReadBack);
}

function claim(key: string, path: string, isReadBack: boolean): void {
  if (claims.has(key)) {
    throw new OptionError(`${path} would be written twice. Give each output a name of its own.`, {
      code: "WOULD_OVERWRITE",
      path,
    });
  }
  claims.set(key, { path, isReadBack });
}

/** For an output that the shell has opened. */
export function claimDescriptor(descriptor: number, name: string): void {
  const key = identityAt(descriptor);
  if (key) claims.set(key, { path: name, isReadBack: false });
}

/** For a file that is written to a descriptor, which can take only one. */
export function claimStream(descriptor: number, name: string): void {
  claim(`descriptor ${descriptor}`, name, false);
  claimDescriptor(descriptor, name);
}

export function isStreamClaimed(descriptor: number): boolean {
  return claims.has(`descriptor ${descriptor}`);
}

/** Call it for each file that is read. "-" is standard input. */
export function checkInput(path: string, { isReadBack = false } = {}): void {
  const found = claims.size > 0 && claims.get(identityAt(path === "-" ? 0 : path) ?? "");
  if (!found || (found.isReadBack && isReadBack)) return;
  const which = found.path === path ? "" : ` ${path === "-" ? "on standard input" : path}`;
  throw new OptionError(`${found.path} is also the input${which}, which would be lost. Give the output another name.`, {
    code: "WOULD_OVERWRITE",
    path: found.path,
  });
}
