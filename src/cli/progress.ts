import { SingleBar } from "cli-progress";
import { printMessage } from "./print.js";

/** Elsewhere than on a terminal, a line this often shows that the work goes on. */
const PLAIN_INTERVAL_MS = 30_000;

/** Progress on standard error: a bar on a terminal, and a few plain lines elsewhere. */
export class Progress {
  readonly #quiet: boolean;
  #bar?: SingleBar;
  #lastLine = performance.now();

  constructor(quiet = false) {
    this.#quiet = quiet;
  }

  update(fraction: number, status: string): void {
    if (this.#quiet) return;
    if (!process.stderr.isTTY) {
      if (performance.now() - this.#lastLine > PLAIN_INTERVAL_MS) this.line(status);
      return;
    }
    if (!this.#bar) {
      // With line wrapping left alone and the cursor left visible, Ctrl-C has nothing to restore.
      const style = { format: "{bar} {status}", barsize: 20, barCompleteChar: "█", barIncompleteChar: "░" };
      this.#bar = new SingleBar({ ...style, clearOnComplete: true, linewrap: true, gracefulExit: false });
      this.#bar.start(1, fraction, { status });
    }
    this.#bar.update(fraction, { status });
  }

  line(message: string): void {
    this.stop();
    this.#lastLine = performance.now();
    if (!this.#quiet) printMessage(message);
  }

  stop(): void {
    this.#bar?.stop();
    this.#bar = undefined;
  }
}

/** From the seconds that `done` of `total` took. */
export function timeLeft(elapsed: number, done: number, total: number): string {
  const seconds = (elapsed * (total - done)) / done;
  if (seconds < 100) return `${Math.ceil(seconds)} s left`;
  return seconds < 6000 ? `${Math.round(seconds / 60)} min left` : `${(seconds / 3600).toFixed(1)} h left`;
}
