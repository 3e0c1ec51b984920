// Runs baseline.py against paced stand-ins of its own.
import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";

import { StandIns } from "../browser/support/stand-ins.js";
import { workDone } from "./work.js";

/** One result for each run. `shape` holds `sub_questions`, `follow_ups`, `words` and `critic`. */
export async function timeBaseline(pacing, shape, runs) {
  const standIns = await StandIns.start();
  try {
    await standIns.pace(pacing);
    const { endpoint, wiki, question } = standIns;
    const job = JSON.stringify({ endpoint, wiki, question, runs, ...shape });
    const { stdout } = await promisify(execFile)(
      process.env.FOOTNOTE_PYTHON,
      [join(import.meta.dirname, "baseline.py"), job],
      { env: { ...process.env, no_proxy: "127.0.0.1", LANGSMITH_TRACING: "false" } },
    );
    const records = await standIns.requests();
    const work = workDone(records.slice(0, records.length / runs));
    return stdout.trim().split("\n").map((line) => ({ ...JSON.parse(line), ...work }));
  } finally {
    standIns.stop();
  }
}
