const GOLDEN_RATIO = 0.6180339887;
/** About 80 ms of one core, in the units of `workPerId`: as long as a progress report should wait. */
const JOB_WORK = 5e8;
/**
 * The rate starts to fall only after this, or a few epochs would learn less than gensim's. There each of n threads counts
 * only its own part of an epoch as done, which gives the same mean rate as waiting for 1 - 1/n epochs. This is for eight.
 */
const STEADY_EPOCHS = 7 / 8;
/** The fall settles the vectors, so a single epoch leaves more time for it. */
const MOST_STEADY_SHARE = 0.7;

/** A run of ids that is trained at one rate. Windows do not reach across its ends. */
export interface Span {
  /** Position in the spool. */
  readonly first: number;
  readonly length: number;
  readonly rate: number;
}

/** Some turns of an epoch. They are what a job is sent, since its spans would take long to copy. */
export interface Turns extends Workload, Rates {
  readonly epoch: number;
  readonly start: number;
  readonly end: number;
}

export interface Workload {
  /** Ids in the spool. */
  readonly length: number;
  /** In numbers that are multiplied. */
  readonly workPerId: number;
  readonly spanLength: number;
}

/** The rate starts at `lr`, and falls linearly to `minLr`. */
export interface Rates {
  readonly epochs: number;
  readonly lr: number;
  readonly minLr: number;
}

function greatestCommonDivisor(a: number, b: number): number {
  return b === 0 ? a : greatestCommonDivisor(b, a % b);
}

/** One more than the length needs, because the cuts move from epoch to epoch. */
function spanCountOf({ length, spanLength }: Workload): number {
  return Math.ceil(length / spanLength) + 1;
}

/** The span of each turn, with its rate. */
export function spansOf(turns: Turns): Span[] {
  const { length, spanLength, lr, minLr, epochs, epoch, start, end } = turns;
  const spanCount = spanCountOf(turns);
  // Steps of the golden ratio spread any run of spans evenly over the corpus, so that no topic comes all at once.
  let stride = Math.round(spanCount * GOLDEN_RATIO);
  while (greatestCommonDivisor(stride, spanCount) > 1) stride++;
  const shift = Math.floor(((epoch * GOLDEN_RATIO) % 1) * spanLength);
  const steady = Math.min(STEADY_EPOCHS, MOST_STEADY_SHARE * epochs);
  const cut = (span: number) => Math.min(length, Math.max(0, span * spanLength - shift));
  return Array.from({ length: end - start }, (_, index) => {
    const turn = start + index;
    const span = Number((BigInt(turn) * BigInt(stride)) % BigInt(spanCount));
    const progress = Math.max(0, epoch + turn / spanCount - steady) / (epochs - steady);
    return { first: cut(span), length: cut(span + 1) - cut(span), rate: lr + (minLr - lr) * progress };
  });
}

/** Cuts a run into jobs. */
export class Schedule {
  readonly spanLength: number;
  readonly jobsPerEpoch: number;
  /** How many threads there is work for. */
  readonly threadCount: number;
  /** Whether the run would be over before a worker had started. */
  readonly isBrief: boolean;
  readonly #run: Workload & Rates;
  readonly #spanCount: number;
  readonly #spansPerJob: number;

  constructor(workload: Workload, threads: number, { epochs, lr, minLr }: Rates) {
    const epochJobs = (workload.length * workload.workPerId) / JOB_WORK;
    this.#run = { ...workload, epochs, lr, minLr };
    this.isBrief = epochJobs * epochs < 1;
    this.spanLength = workload.spanLength;
    this.#spanCount = spanCountOf(workload);
    this.threadCount = this.isBrief ? 1 : Math.min(threads, Math.ceil(this.#spanCount / 8));
    this.#spansPerJob = Math.ceil(this.#spanCount / (this.threadCount * Math.ceil(epochJobs / this.threadCount)));
    this.jobsPerEpoch = Math.ceil(this.#spanCount / this.#spansPerJob);
  }

  turns(epoch: number, job: number): Turns {
    const start = job * this.#spansPerJob;
    return { ...this.#run, epoch, start, end: Math.min(this.#spanCount, start + this.#spansPerJob) };
  }
}
