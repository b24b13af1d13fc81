export { blendRows, measureRows } from "./blend";
export { decodeFloat16, decodeInt8 } from "./decode";
export { estimateCosines, quantizeRows } from "./int8-copy";
export { finishSearch, searchRows, startSearch } from "./nearest";
export { multiply } from "./product";
export { cosines, firstNonFinite } from "./rows";
export * from "./settings";
