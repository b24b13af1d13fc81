import { type Given, integer } from "../options.js";

export const queryOptions = {
  top: integer("how many neighbours to list", 10, 1, 2 ** 24),
};

export type QueryOptions = Given<typeof queryOptions>;
