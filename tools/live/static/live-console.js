// The buttons, the status line and the output under an editor or a panel.
import { button, make, setText, tr } from "./live-base.js";
import { addOutput, showOutputs } from "./live-outputs.js";
import { cancel, submit } from "./live-python.js";
import { announce, onChange } from "./live-storage.js";

const LOADING = {
  python: (values) => tr("Loading Python and NumPy: {done} of {total} MB", values),
  sympy: (values) => tr("Loading SymPy: {done} of {total} MB", values),
  report: (values) => tr("Loading the report's typesetting: {done} of {total} MB", values),
};
const CHARACTER_WIDTH = 0.61; // of a monospace font, in em
const PADDING = 3; // of the output, in characters

// A result holds the outputs, Python's answer, and the fingerprint of the code that ran.
export class Console {
  staleStatus = tr("This result is out of date: the code has changed since it ran.");
  isHeld = false; // while its owner writes the status line

  constructor({ label, title, request, fingerprint, restingStatus = () => "", onResult = () => {}, keepsStale = false }) {
    Object.assign(this, { title, request, fingerprint, restingStatus, onResult, keepsStale });
    this.start = button("start", label, () => this.run());
    this.stop = Object.assign(button("stop", tr("Stop"), () => this.interrupt()), { hidden: true });
    this.buttons = make("div", { className: "live-buttons", role: "group", ariaLabel: title }, this.start, this.stop);
    this.progress = make("progress", { hidden: true });
    this.status = make("p", { className: "live-status", role: "status" });
    this.output = make("div", { className: "live-output", role: "log", ariaLabel: tr("Output: {title}", { title }) });
    this.element = make("div", { className: "live-console" }, this.buttons, this.progress, this.status, this.output);
    onChange(() => this.refresh());
  }

  get isCurrent() {
    return Boolean(this.result) && this.result.fingerprint === this.fingerprint();
  }

  // Resolves to whether the code ran to its end. A second click on the same code changes nothing.
  run() {
    if (this.job?.result.fingerprint === this.fingerprint()) return this.job.done;
    if (this.job) this.interrupt();
    const em = parseFloat(getComputedStyle(this.output).fontSize);
    const columns = Math.floor(this.element.clientWidth / (CHARACTER_WIDTH * em)) - PADDING;
    const job = (this.job = {
      title: this.title,
      request: { ...this.request(), columns: Math.min(Math.max(columns, 30), 72) },
      result: { fingerprint: this.fingerprint(), outputs: [] },
      hear: (message) => this.hear(message),
    });
    job.done = new Promise((resolve) => (job.resolve = resolve));
    this.stop.hidden = false;
    this.element.dataset.state = "busy";
    this.show(job.result, false);
    this.say(tr("Running the code…"));
    submit(job);
    return job.done;
  }

  hear({ loading, done, total, waiting, running, progress, id, output, warning, failure, answer }) {
    const { job } = this;
    if (loading) {
      this.say(LOADING[loading]({ done: Math.round(done / 1e6), total: Math.ceil(total / 1e6) }), done, total);
    } else if (waiting) {
      this.say(tr("Waiting for “{title}”, which is still running.", { title: waiting }));
    } else if (running !== undefined) {
      job.above = running;
      this.say(running ? tr("Running “{title}”, further up the page…", { title: running }) : tr("Running the code…"));
    } else if (progress?.trim()) {
      this.say(tr("Running the code: {progress}", { progress }), ...(progress.match(/\d+/g) ?? []));
    } else if (output || warning || failure) {
      addOutput(job.result.outputs, { id, output: output ?? { traceback: [warning ?? failure] } });
      this.frame ??= requestAnimationFrame(() => {
        this.frame = null;
        if (this.job) this.show(this.job.result, false);
      });
    }
    if (failure) this.abandon(tr("Python could not be loaded, or has crashed. Try again."));
    if (answer) {
      this.result = Object.assign(job.result, answer);
      this.onResult(this.result);
      this.finish(true);
    }
  }

  interrupt() {
    if (!this.job) return;
    const { above } = this.job;
    cancel(this.job);
    this.abandon(
      above
        ? tr("The code was stopped in “{title}”, further up the page. Look there for a loop that never ends.", { title: above })
        : tr("The code was stopped. What you typed is still here."),
    );
  }

  // What a stopped run printed stays in view, unless that would hide a kept result.
  abandon(status) {
    this.stopped = { ...this.job.result, status };
    if (!this.keepsStale) this.result = null;
    this.finish(false);
  }

  finish(hasEnded) {
    const { resolve } = this.job;
    if (hasEnded) this.stopped = null;
    if (document.activeElement === this.stop) this.start.focus();
    this.job = this.shown = null;
    this.stop.hidden = true;
    this.element.dataset.state = "idle";
    announce();
    resolve(hasEnded);
  }

  // Once the code changes, a pass is taken away. A failure stays, marked, to be mended.
  refresh() {
    if (this.job || this.isHeld) return;
    const isStale = Boolean(this.result) && !this.isCurrent;
    const isWithdrawn = isStale && this.result.passed && !this.keepsStale;
    const shown = isWithdrawn ? null : (this.result ?? this.stopped);
    if (shown !== this.shown || isStale !== this.element.classList.contains("live-stale")) this.show(shown, isStale);
    if (this.stopped && this.stopped.fingerprint === this.fingerprint()) this.say(this.stopped.status);
    else if (isWithdrawn) this.say(tr("The code has changed since it ran. Run it again."));
    else if (isStale) this.say(this.staleStatus);
    else this.say(this.result ? tr("The code has finished.") : this.restingStatus());
  }

  show(result, isStale) {
    this.shown = result;
    this.element.classList.toggle("live-stale", isStale);
    showOutputs(this.output, result?.outputs ?? []);
  }

  say(text, value, max) {
    setText(this.status, text);
    this.progress.hidden = !(Number(max) > 0);
    if (!this.progress.hidden) Object.assign(this.progress, { max, value, ariaLabel: text });
  }
}
