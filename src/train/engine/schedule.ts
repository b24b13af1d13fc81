const GOLDEN_RATIO = 0.6180339887;
/** About 80 ms of one core, in the units of `workPerId`: as long as a progress report should wait. */
const JOB_WORK = 5e8;
/**
 * The rate starts to fall only after this. Few epochs otherwise learn less than gensim's: each of its two threads counts
 * only its own half of an epoch as done, which raises its mean rate by just as much.
 */
const STEADY_EPOCHS = 0.5;

/** A run of ids that is trained at one rate. Windows do not reach across its ends. */
export interface Span {
  /** Position in the spool. */
  readonly first: number;
  readonly length: number;
  readonly rate: number;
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

/** Cuts a run into jobs, and gives each span of the corpus its turn and its rate. */
export class Schedule {
  readonly spanLength: number;
  readonly jobsPerEpoch: number;
  /** How many threads there is work for. */
  readonly threadCount: number;
  /** Whether the run would be over before a worker had started. */
  readonly isBrief: boolean;
  readonly #length: number;
  readonly #spanCount: number;
  readonly #spansPerJob: number;
  readonly #stride: number;
  readonly #rates: Rates;

  constructor({ length, workPerId, spanLength }: Workload, threads: number, rates: Rates) {
    const epochJobs = (length * workPerId) / JOB_WORK;
    this.#length = length;
    this.#rates = rates;
    this.isBrief = epochJobs * rates.epochs < 1;
    this.spanLength = spanLength;
    // One more than the length needs, because the cuts move from epoch to epoch.
    this.#spanCount = Math.ceil(length / this.spanLength) + 1;
    this.threadCount = this.isBrief ? 1 : Math.min(threads, Math.ceil(this.#spanCount / 8));
    this.#spansPerJob = Math.ceil(this.#spanCount / (this.threadCount * Math.ceil(epochJobs / this.threadCount)));
    this.jobsPerEpoch = Math.ceil(this.#spanCount / this.#spansPerJob);
    // Steps of the golden ratio spread any run of spans evenly over the corpus, so that no topic comes all at once.
    this.#stride = Math.round(this.#spanCount * GOLDEN_RATIO);
    while (greatestCommonDivisor(this.#stride, this.#spanCount) > 1) this.#stride++;
  }

  spans(epoch: number, job: number): Span[] {
    const { lr, minLr, epochs } = this.#rates;
    const shift = Math.floor(((epoch * GOLDEN_RATIO) % 1) * this.spanLength);
    const cut = (span: number) => Math.min(this.#length, Math.max(0, span * this.spanLength - shift));
    const start = job * this.#spansPerJob;
    return Array.from({ length: Math.min(this.#spansPerJob, this.#spanCount - start) }, (_, index) => {
      const turn = start + index;
      const span = Number((BigInt(turn) * BigInt(this.#stride)) % BigInt(this.#spanCount));
      const progress = Math.max(0, epoch + turn / this.#spanCount - STEADY_EPOCHS) / (epochs - STEADY_EPOCHS);
      return { first: cut(span), length: cut(span + 1) - cut(span), rate: lr + (minLr - lr) * progress };
    });
  }
}
