// The main job in Chromium, against the servers that scripts/real.sh started. Prints the report and what it took.
import { parseArgs } from "node:util";

import { chromium, expect } from "@playwright/test";

import { serveSite } from "../browser/support/site.js";
import { Guard } from "../browser/support/guard.js";
import * as journey from "../browser/support/journey.js";
import { ROOT, chromiumPath } from "../browser/support/programs.js";

const PATIENCE_MS = 60 * 60_000;
const text = { type: "string" };
const options = { endpoint: text, model: text, wiki: text, concurrency: text, question: text, depth: text };
const { question = journey.QUESTIONS.threeParts, depth = "Standard", ...settings } = parseArgs({ options }).values;

const site = await serveSite();
const browser = await chromium.launch({ executablePath: chromiumPath() });
const page = await browser.newPage();
const guard = new Guard(() => false);
[site.url, settings.endpoint, settings.wiki].forEach((address) => guard.allow(address));
await guard.watch(page.context());

const counts = { calls: 0, failed_calls: 0, wiki_requests: 0 };
const isCall = (request) => request.url().endsWith("/api/chat");
let started;
const seconds = () => Math.round((Date.now() - started) / 1000);

page.on("request", (request) => {
  if (request.url().startsWith(settings.wiki)) counts.wiki_requests++;
  if (!isCall(request)) return;
  const kind = request.postDataJSON().format?.required?.join(", ") ?? "text";
  console.error(`${seconds()} s: call ${++counts.calls} asks for ${kind}`);
});
page.on("response", (response) => (counts.failed_calls += isCall(response.request()) && !response.ok()));

/** Approves each gate until the report is checked. A run that pauses, or finds nothing to approve, is a failure. */
async function finish() {
  const approve = journey.button(page, "Approve");
  const finished = journey.checkedReport(page);
  const running = journey.button(page, "Stop");
  for (;;) {
    await expect(running.or(approve).or(finished).first(), "the run should go on").toBeVisible({ timeout: 30_000 });
    if (await finished.isVisible()) return finished.innerText();
    if (await approve.isVisible()) {
      console.log(`\n${await page.locator("form", { has: approve }).innerText()}\n`);
      await expect(page.getByText("Nothing is written without evidence"), "the run should find notes").toHaveCount(0);
      counts.seconds_to_gate ??= seconds();
      await approve.click();
    }
    expect(Date.now() - started, "milliseconds that the run has taken").toBeLessThan(PATIENCE_MS);
    await page.waitForTimeout(1000);
  }
}

try {
  await page.goto(site.url);
  await journey.setUp(page, settings);
  await journey.chooseDepth(page, depth);
  started = Date.now();
  await journey.ask(page, question);
  console.log(await finish());
  expect(guard.problems).toEqual([]);
} catch (error) {
  console.error(`${await page.locator("body").innerText()}\n\n${error.message}`);
  process.exitCode = 1;
} finally {
  const figures = Object.entries({ ...counts, seconds: seconds() }).map(([name, figure]) => `${name}=${figure}`);
  console.log(`\n${figures.join(" ")}`);
  await page.screenshot({ path: `${ROOT}/test-results/real.png`, fullPage: true });
  await browser.close();
  site.close();
}
