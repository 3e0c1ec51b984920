// Measures the built page in Chromium. Each measure starts with a new profile, so nothing is cached.
import { readFile, readdir } from "node:fs/promises";
import { join } from "node:path";

import { configure } from "../browser/run-steps.js";
import { serveSite } from "../browser/support/site.js";
import { chooseDepth, field, report, setUp } from "../browser/support/journey.js";
import { startOutside } from "../browser/support/outside.js";
import { StandIns } from "../browser/support/stand-ins.js";
import { stopwatch } from "./stopwatch.js";
import { isWriting, workDone } from "./work.js";

const SAMPLES = join(import.meta.dirname, "../../samples");
const SIDE_BY_SIDE = "Write sections side by side, which is quicker and reads worse";

export async function withPage(browser, measure) {
  const [site, standIns] = await Promise.all([serveSite(), StandIns.start()]);
  const outside = await startOutside(standIns);
  const context = await browser.newContext({ proxy: outside.proxy });
  try {
    const page = await context.newPage();
    await page.goto(site.url, { waitUntil: "networkidle" });
    await page.locator("#first-screen").waitFor({ state: "detached" });
    return await measure(page, standIns, site);
  } finally {
    await context.close();
    [outside.close, site.close].forEach((close) => close());
    standIns.stop();
  }
}

/** Makes each sample four times as long, so that there is as much to write from as a real article gives. */
async function lengthenSamples(standIns) {
  for (const name of await readdir(SAMPLES)) {
    const text = await readFile(join(SAMPLES, name), "utf8");
    const prose = text.split("\n").filter((line) => /^\p{L}/u.test(line)).join("\n\n");
    const retold = (teller) => `== ${teller}' account ==\n${prose.replaceAll(/(?<=[a-z])\.(?= |$)/gm, `, as ${teller} tell.`)}`;
    await standIns.editPage(name.replace(".txt", "").replaceAll("_", " "), [text, ...["Sailors", "Teachers", "Surveyors"].map(retold)].join("\n\n"));
  }
}

export function timeRun(browser, pacing, { depth = "Standard", isSideBySide = false, ...given } = {}) {
  return withPage(browser, async (page, standIns) => {
    const { question, ...connection } = { ...standIns, ...given };
    if (depth === "Deep") await lengthenSamples(standIns);
    await setUp(page, connection);
    if (isSideBySide) await configure(page, { [SIDE_BY_SIDE]: true });
    await chooseDepth(page, depth);
    await field(page, "Question").fill(question);
    await standIns.pace(pacing);
    const { start, gate, done, drafts, longestTask } = await page.evaluate(stopwatch);
    const records = await standIns.requests();
    const openings = records.filter(isWriting).map(({ arrived, written }) => ({
      earliest: arrived + (pacing.firstTokenMs ?? 0),
      word: written.match(/\p{L}+/u)[0],
    }));
    const first = drafts.find(({ at, text }) => openings.some(({ earliest, word }) => at >= earliest && text.includes(word)));
    const sentences = Number((await report(page).innerText()).match(/\d+ of (\d+) supported/)[1]);
    const times = { gate: gate - start, done: done - start, firstWord: first?.at - gate };
    return { ...times, longestTask, sentences, ...workDone(records) };
  });
}

/** With no key: the time to the answer, and the longest task. */
export function timeKeyless(browser, { wiki, question }) {
  return withPage(browser, async (page) => {
    await setUp(page, { wiki });
    await field(page, "Question").fill(question);
    const { start, done, longestTask } = await page.evaluate(stopwatch);
    return { done: done - start, longestTask };
  });
}

/** The bytes in use after each of `counts` runs in one tab: the JavaScript heap, the DOM and WebAssembly's memory. */
export function memoryAfter(browser, counts) {
  return withPage(browser, async (page, standIns) => {
    await setUp(page, standIns);
    const devtools = await page.context().newCDPSession(page);
    const sizes = [];
    for (let run = 1; run <= Math.max(...counts); run++) {
      await page.evaluate(() => (location.hash = "#/"));
      await field(page, "Question").fill(standIns.question);
      await page.evaluate(stopwatch);
      if (!counts.includes(run)) continue;
      await devtools.send("HeapProfiler.collectGarbage");
      const { usedSize, embedderHeapUsedSize } = await devtools.send("Runtime.getHeapUsage");
      // Starting the module again only returns the instance that is running.
      const wasm = await page.evaluate(async () => {
        const module = await import(document.getElementById("bindings").href);
        return (await module.default()).memory.buffer.byteLength;
      });
      sizes.push(usedSize + embedderHeapUsedSize + wasm);
    }
    return sizes;
  });
}
