import { type Given, integer } from "../options.js";

export const SPACES = ["euclidean", "poincare"] as const;
export type Space = (typeof SPACES)[number];

export const queryOptions = {
  top: integer("most words to list", 10, 1, 2 ** 24),
};

export type QueryOptions = Given<typeof queryOptions>;
