// Keeps a worker running, and replaces it whenever its work must be cut short.

// Python meets a time limit itself, unless it is inside one long call into FLINT.
const GRACE_SECONDS = 5;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export class Stopped extends Error {}

export class Engine {
  #worker = null;
  #job = null;
  #watchdog = null;
  #listener;
  isReady = false;

  /** The listener hears `ready()`, `progress(done, total, unit)` and `broken(message)`. */
  constructor(listener) {
    this.#listener = listener;
    this.#start();
  }

  /** The reply to a command line, run beside `files`: pairs of a name and its bytes. */
  run(argv, files = []) {
    this.stop();
    if (!this.#worker) this.#start();
    return new Promise((resolve, reject) => {
      this.#job = { resolve, reject, request: { argv, files } };
      if (this.isReady) this.#worker.postMessage(this.#job.request);
    });
  }

  stop(message = "Stopped.") {
    if (this.#job) this.#abandon(new Stopped(message));
  }

  #abandon(error) {
    this.#takeJob()?.reject(error);
    // A worker that is still starting has not been given the job.
    if (this.isReady) {
      this.#worker.terminate();
      this.#start();
    }
  }

  #takeJob() {
    const job = this.#job;
    this.#job = null;
    clearTimeout(this.#watchdog);
    return job;
  }

  #start() {
    const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }) => worker === this.#worker && this.#hear(data);
    worker.onerror = (event) =>
      worker === this.#worker && this.#fail(event.message ?? "its files did not load");
    this.#worker = worker;
    this.isReady = false;
  }

  #hear(message) {
    switch (message.kind) {
      case "ready":
        this.isReady = true;
        this.#listener.ready();
        return this.#job && this.#worker.postMessage(this.#job.request);
      case "limit":
        return this.#watch(message.seconds);
      case "progress":
        return this.#listener.progress(message.done, message.total, message.unit);
      case "reply":
        return this.#takeJob()?.resolve(message.reply);
      case "failure":
        return this.#fail(message.message);
    }
  }

  #watch(seconds) {
    clearTimeout(this.#watchdog);
    const delay = 1000 * (seconds + GRACE_SECONDS);
    if (this.isReady && delay < LONGEST_TIMER_MS) {
      const message = `Unknown: the time limit of ${+seconds.toPrecision(3)} s was reached.`;
      this.#watchdog = setTimeout(() => this.stop(message), delay);
    }
  }

  #fail(cause) {
    if (this.isReady) return this.#abandon(new Error(`pacsym failed, with no verdict:\n${cause}`));
    // The next run tries again.
    const message = `Python could not start: ${cause}`;
    this.#worker.terminate();
    this.#worker = null;
    this.#takeJob()?.reject(new Error(message));
    this.#listener.broken(message);
  }
}
