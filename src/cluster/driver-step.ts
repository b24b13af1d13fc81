// spark/job.py runs this with the name of a step and the job's file. Its question and the answer are JSON.
import { readFile } from "node:fs/promises";
import { json } from "node:stream/consumers";
import { reportFailure } from "../cli/exit.js";
import { chooseFiles, type FoundFile, planReading } from "./corpus.js";
import type { Job } from "./job.js";
import { planRounds } from "./plan.js";

const [step, path] = process.argv.slice(2);
const job: Job = JSON.parse(await readFile(path, "utf8"));
const notices: string[] = [];
const options = { ...job.options, onNotice: (notice: string) => notices.push(notice) };
const given = await json(process.stdin);
try {
  const result =
    step === "files"
      ? await chooseFiles(given as FoundFile[], options)
      : step === "reading"
        ? await planReading(given as FoundFile[], options, job.folder)
        : planRounds(given as number, options, job.input.join(", "));
  console.log(JSON.stringify({ result, notices }));
} catch (error) {
  reportFailure(error);
}
