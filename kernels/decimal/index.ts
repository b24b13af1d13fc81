import { fillPowers } from "./powers";

export { lineCount, readLines, wordsEnd } from "./read";
export { writeNumbers } from "./write";

fillPowers();
