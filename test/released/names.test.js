// Programs depend on the names that a release has shown. Names may be added, but none of these may go.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fixture, scratch } from "../support.js";
import { commandFlags, INPUTS, jsonKeys, libraryNames } from "./surface.js";

const ROOT = join(import.meta.dirname, "../..");
const released = JSON.parse(readFileSync(fixture("released-names.json")));

function missing(expected, found) {
  return Object.entries(expected).flatMap(([group, names]) =>
    names
      .split(" ")
      .filter((name) => !found[group]?.includes(name))
      .map((name) => `${group}: ${name}`),
  );
}

test("the library has every released export and method", async () => {
  expect(missing(released.library, await libraryNames(ROOT))).toEqual([]);
});

test("the command has every released command and flag", async () => {
  expect(missing(released.flags, await commandFlags(ROOT))).toEqual([]);
});

test("--json prints every released key", async () => {
  const { folder, file } = scratch();
  for (const [name, text] of Object.entries(INPUTS)) file(name, text);
  expect(missing(released.json, await jsonKeys(ROOT, folder))).toEqual([]);
});
