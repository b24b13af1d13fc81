export { blendRows, measureRows } from "./blend";
export { finishSearch, searchRows, startSearch } from "./nearest";
export { multiply } from "./product";
export { cosines, firstNonFinite } from "./rows";
export * from "./settings";
export { estimateCosines, sketchRows } from "./sketch";
