export { blendRows, measureRows } from "./blend";
export { estimateCosines, quantizeRows } from "./int8-copy";
export { finishSearch, searchRows, startSearch } from "./nearest";
export { multiply } from "./product";
export { cosines, firstNonFinite } from "./rows";
export * from "./settings";
