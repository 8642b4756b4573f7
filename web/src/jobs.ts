// Runs jobs in workers, and shows the progress of those that take long.

import { element, setText } from "./dom";
import { describe, type Job, type Report } from "./messages";

/** The bundle of `worker.ts`. */
declare const WORKER_SOURCE: string;

/** Milliseconds before a job shows its progress, so that a quick one shows none. */
const PATIENCE = 300;

export interface Running {
  /** Ends the job, which then reports nothing more. */
  cancel(): void;
}

interface Progress {
  stage: string;
  share: number;
  since: number;
  stop(): void;
}

export class Jobs {
  private readonly source: string;
  /** A worker that has started already, so that the next job need not wait for that. */
  private spare: Worker | null = null;
  private readonly underWay = new Map<Worker, Progress>();

  constructor(private readonly module: WebAssembly.Module) {
    const scripts = [element("bindings", HTMLScriptElement).text, "\n", WORKER_SOURCE];
    this.source = URL.createObjectURL(new Blob(scripts, { type: "text/javascript" }));
    element("stop", HTMLButtonElement).onclick = () => this.underWay.forEach((job) => job.stop());
  }

  /** The last report is `end`, also if the user stops the job. */
  start(job: Job, listen: (report: Report) => void, showsProgress = job.kind !== "sound"): Running {
    const [worker, since] = [this.spare ?? this.spawn(), performance.now()];
    this.spare = null;
    const cancel = (): void => {
      worker.onmessage = worker.onerror = null;
      worker.terminate();
      this.underWay.delete(worker);
      this.spare ??= this.spawn();
    };
    const take = (report: Report): void => {
      if (report.kind === "end") cancel();
      if (report.kind !== "progress") listen(report);
      else if (showsProgress) this.underWay.set(worker, { ...report, since, stop });
    };
    const stop = (): void => take({ kind: "end", error: "" });
    take({ kind: "progress", stage: "Reading", share: 0 });
    worker.onmessage = ({ data }: MessageEvent<Report>) => take(data);
    worker.onerror = ({ message }) => take({ kind: "end", error: describe(message) });
    worker.postMessage(job);
    return { cancel };
  }

  /** Called for each picture. */
  showProgress(): void {
    const job = [...this.underWay.values()].findLast(
      ({ since }) => performance.now() - since > PATIENCE,
    );
    element("work", HTMLElement).hidden = !job;
    if (!job) return;
    setText(element("work-label", HTMLElement), `${job.stage}: ${Math.floor(100 * job.share)} %`);
    element("work-progress", HTMLProgressElement).value = job.share;
  }

  private spawn(): Worker {
    const worker = new Worker(this.source);
    worker.postMessage(this.module);
    return worker;
  }
}
