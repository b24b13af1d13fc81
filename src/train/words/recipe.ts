// The settings that the user leaves open. docs/measurements.md says how these numbers were chosen.
import type { Embedding } from "../../embedding/embedding.js";
import { dot } from "../../math/vector.js";
import { optionText } from "../../options.js";
import { counted } from "../../wording.js";
import { canSum, checkRates, type Recipe, type RequestedSettings } from "./options.js";

/** The rate falls to this share of its start, as in word2vec. */
const LAST_RATE = 1e-4;
/** The size at which the numbers below stand as they are. */
const USUAL_TOKENS = 4e6;
const MEASURED_ROWS = 1000;

const within = (value: number, least: number, most: number) => Math.min(most, Math.max(least, value));
const rounded = (value: number) => Number(value.toPrecision(2));

function word2vecRecipe({ model }: RequestedSettings): Omit<Recipe, "minLr"> {
  return { epochs: 5, lr: model === "cbow" ? 0.05 : 0.025, sample: 1e-3, finalVectors: "input" };
}

function usualRate({ model, loss, window }: RequestedSettings): number {
  if (loss === "hierarchical") return 0.03;
  // Each word of a CBOW window takes the whole gradient, so a wide one overshoots sooner.
  return model === "cbow" && window <= 10 ? 0.075 : 0.05;
}

/** A small corpus needs more passes at a higher rate, and can spare fewer of its frequent words. */
function sizedRecipe(settings: RequestedSettings, tokens: number): Omit<Recipe, "minLr"> {
  const smallness = USUAL_TOKENS / tokens;
  const epochs = Math.round(Math.min(25, 5 + 3 * smallness ** 0.45));
  // Fewer epochs than these get longer steps, and more get shorter ones.
  const pace = smallness ** 0.12 * Math.sqrt(epochs / (settings.epochs ?? epochs));
  return {
    epochs,
    lr: rounded(usualRate(settings) * within(pace, 0.6, settings.model === "cbow" ? 1.3 : 1.8)),
    sample: rounded(within(1e-4 * smallness ** 0.35, 1e-5, 1e-3)),
    finalVectors: canSum(settings) ? "sum" : "input",
  };
}

/** Long or fast training would carry the old words of the new text away from those that it does not use. */
function movingPace(settings: RequestedSettings, tokens: number, { metadata, vocabulary }: Embedding) {
  const usual = word2vecRecipe(settings);
  // Output vectors that start from zero hold the old words back by themselves.
  if (!metadata.outputs || !vocabulary.counts) return usual;
  const newShare = tokens / vocabulary.counts.reduce((sum, count) => sum + count, tokens);
  return { ...usual, lr: usual.lr * (0.4 + 1.6 * newShare ** 2) };
}

function updatingRecipe(settings: RequestedSettings, tokens: number, start: Embedding): Omit<Recipe, "minLr"> {
  const sized = sizedRecipe(settings, tokens);
  const { epochs, lr } = settings.freeze ? sized : movingPace(settings, tokens, start);
  const rowCount = Math.min(start.size, MEASURED_ROWS);
  let squares = 0;
  for (const { values } of start.matrix.slice(0, rowCount).tiles(1)) squares += dot(values, values);
  // A step changes a score by the rate times the input's squared length, so long vectors need a low rate.
  return { ...sized, epochs, lr: rounded(Math.min(lr, rowCount / squares || lr)) };
}

/** `tokens` counts those of the vocabulary. */
export function completeRecipe(settings: RequestedSettings, tokens: number, start?: Embedding): Recipe {
  const defaults =
    settings.recipe === "word2vec" || settings.space === "poincare"
      ? word2vecRecipe(settings)
      : start
        ? updatingRecipe(settings, tokens, start)
        : sizedRecipe(settings, tokens);
  const { epochs = defaults.epochs, lr = defaults.lr, sample = defaults.sample } = settings;
  const { minLr = lr * LAST_RATE, finalVectors = defaults.finalVectors } = settings;
  checkRates({ lr, minLr });
  return { epochs, lr, minLr, sample, finalVectors };
}

/** Tells what was left open and has been chosen, if anything. */
export function describeRecipe(requested: RequestedSettings, recipe: Recipe, tokens: number): string | undefined {
  const open = (["epochs", "lr", "sample", "finalVectors"] as const).filter((name) => requested[name] === undefined);
  if (open.length === 0) return undefined;
  const chosen = open.map((name) => optionText(name, recipe[name])).join(" ");
  return requested.recipe === "auto"
    ? `For ${counted(tokens, "token")}, chose ${chosen}.`
    : `Using word2vec's ${chosen}.`;
}
