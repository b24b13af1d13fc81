// spark/job.py runs this with the options as JSON, and a sample of the text on standard input.
import { text } from "node:stream/consumers";
import { planJob } from "./plan.js";

console.log(JSON.stringify(planJob(JSON.parse(process.argv[2]), await text(process.stdin))));
