// Times the library in Chromium, against a built site (by default dist/): node tests/bench/documents.js [FOLDER]
import { execFileSync } from "node:child_process";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { chromium } from "@playwright/test";

import { serveSite } from "../browser/support/site.js";
import { add, book, prose } from "../browser/fixtures/documents.js";
import { ask, field, reviewForm } from "../browser/support/journey.js";
import { chromiumPath } from "../browser/support/programs.js";

const site = await serveSite();
site.folder = process.argv[2] ?? site.folder;
const text = (bytes, seed) => prose(Math.floor(bytes / 90), seed).join("\n\n");

function table(bytes) {
  const row = (sentence, number) =>
    `${sentence.split(" ").slice(1, 4).join(",")},${number},${(number % 977) / 8},2024-03-${10 + (number % 19)}`;
  return ["Port,Ship,Cargo,Entry,Tons,Arrived", ...prose(Math.floor(bytes / 46), 1).map(row)].join("\n");
}

/** The resident memory of the largest renderer, which holds the page and its workers. */
async function residentMegabytes(session) {
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  const ids = processInfo.filter(({ type }) => type === "renderer").map(({ id }) => id);
  return (
    Math.max(...execFileSync("ps", ["-o", "rss=", "-p", ids.join()], { encoding: "utf8" }).split("\n").map(Number)) /
    1024
  );
}

async function longTasks(page) {
  const durations = await page.evaluate(() => globalThis.longTasks.splice(0));
  return `${durations.length} tasks over 50 ms${durations.length ? `, the longest ${Math.max(...durations)} ms` : ""}`;
}

/** Adds `[name, content]` pairs in a new profile on disk, then hands the page to `afterwards`. */
async function measure(label, contents, afterwards) {
  const folder = await mkdtemp(join(tmpdir(), "footnote-documents-"));
  await Promise.all(contents.map(([name, content]) => writeFile(join(folder, name), content)));
  const context = await chromium.launchPersistentContext(join(folder, "profile"), { executablePath: chromiumPath() });
  try {
    const [page, session] = [await context.newPage(), await context.browser().newBrowserCDPSession()];
    await page.goto(`${site.url}#/library`);
    await page.getByText("No documents yet.").waitFor();
    await page.evaluate(() => {
      globalThis.longTasks = [];
      const note = (list) => globalThis.longTasks.push(...list.getEntries().map(({ duration }) => duration));
      new PerformanceObserver(note).observe({ type: "longtask" });
    });
    const before = await residentMegabytes(session);
    let peak = before;
    const watching = setInterval(
      async () => (peak = Math.max(peak, await residentMegabytes(session).catch(() => 0))),
      250,
    );
    const started = performance.now();
    await add(
      page,
      contents.map(([name]) => join(folder, name)),
      { timeout: 600_000 },
    ).finally(() => clearInterval(watching));
    const result = { seconds: (performance.now() - started) / 1000, megabytes: peak - before };
    const size = contents.reduce((sum, [, content]) => sum + content.length, 0) / 2 ** 20;
    const cost = `${result.seconds.toFixed(1)} s, ${Math.round(result.megabytes)} MB of memory`;
    console.log(`${label} (${size.toFixed(1)} MB): ${cost}; ${await longTasks(page)}`);
    if (afterwards) console.log(`  ${await afterwards(page)}; ${await longTasks(page)}`);
    return result;
  } finally {
    await context.close();
    await rm(folder, { recursive: true });
  }
}

/** From the input event until the list has changed. */
function timeSearch(page, query) {
  return page.getByLabel("Search your documents").evaluate(async (input, query) => {
    const started = performance.now();
    input.value = query;
    input.dispatchEvent(new Event("input", { bubbles: true }));
    const list = document.querySelector(".documents");
    await new Promise((resolve) => new MutationObserver(resolve).observe(list, { childList: true }));
    return performance.now() - started;
  }, query);
}

/** A run with no model, which loads and ranks the whole of what it finds. */
async function research(page) {
  await page.getByRole("link", { name: "New", exact: true }).click();
  for (const [name, on] of [
    ["Quotes only", true],
    ["My documents", true],
    ["Wikipedia", false],
  ]) {
    await field(page, name).first().setChecked(on);
  }
  const started = performance.now();
  await ask(page, prose(1, 1)[0]);
  await reviewForm(page).waitFor({ timeout: 600_000 });
  return `Quotes ready for review: ${((performance.now() - started) / 1000).toFixed(1)} s`;
}

await measure("A PDF of 300 pages", [["book.pdf", book(300)]], research);

const shelf = Array.from({ length: 200 }, (_, number) => [`${number}.txt`, text(100_000, number * 7919)]);
await measure("200 texts", shelf, async (page) => {
  const times = [];
  for (const [, content] of shelf.slice(0, 15))
    times.push(await timeSearch(page, content.split(" ").slice(20, 28).join(" ")));
  times.sort((a, b) => a - b);
  return `A search for eight words: median ${Math.round(times[7])} ms, slowest ${Math.round(times[14])} ms`;
});

for (const [name, make] of [
  ["notes.txt", text],
  ["ledger.csv", table],
]) {
  const large = make(48 << 20, 1);
  const small = await measure(name, [[name, large.slice(0, large.indexOf("\n", large.length / 10))]]);
  const { seconds, megabytes } = await measure(name, [[name, large]], research);
  console.log(
    `Ten times the text: ${(seconds / small.seconds).toFixed(1)} times the time, ${(megabytes / small.megabytes).toFixed(1)} times the memory`,
  );
}
site.close();
