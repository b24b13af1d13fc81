import { readFileSync } from "node:fs";
import { fixture } from "../support.js";

export const input = (name) => fixture(`inputs/${name}`);
const all = JSON.parse(readFileSync(input("cases.json")));
export const casesOf = (wanted) => all.filter(({ kind }) => kind === wanted);
export const caseOf = (name) => all.find(({ file }) => file === name);
