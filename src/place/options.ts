import { type Given, type Hooks, integer, real, seedOption } from "../options.js";

export const placeOptions = {
  top: integer("most parents to list for each name", 5, 1, 100),
  minScore: real(
    "the larger hierarchy takes only names whose best parent scores this or more",
    0,
    "from 0 to 1",
    (value) => value >= 0 && value <= 1,
  ),
  seed: seedOption,
};

export type PlaceOptions = Given<typeof placeOptions> & Hooks;
