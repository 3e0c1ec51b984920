// Times start-up and the history with no runs, with 100 and with 1,000. Usage: node tests/bench/history.js
import { readFile } from "node:fs/promises";

import { chromium } from "@playwright/test";

import { serveSite } from "../browser/support/site.js";
import { button, field } from "../browser/support/journey.js";
import { chromiumPath } from "../browser/support/programs.js";
import { timeReload, timed } from "./timed.js";

const LOADS = 9;
/** As many runs as the page leaves in localStorage. */
const LOCAL_RUNS = 10;

const fixture = JSON.parse(await readFile(new URL("../stored/format-1.json", import.meta.url), "utf8"));
const ofFinishedRun = (records) => records.filter(([key]) => key.includes(fixture.runs.finished));
const run = { id: fixture.runs.finished, local: ofFinishedRun(fixture.local), durable: ofFinishedRun(fixture.durable) };

async function store({ run, count, localRuns }) {
  const opening = indexedDB.open("footnote", 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore("records");
  await new Promise((resolve) => (opening.onsuccess = resolve));
  const transaction = opening.result.transaction("records", "readwrite");
  for (let number = 0; number < count; number++) {
    const renamed = (key) => key.replace(run.id, String(number).padStart(run.id.length, "0"));
    for (const [key, value] of run.durable) transaction.objectStore("records").put([renamed(key), value], renamed(key));
    if (number < count - localRuns) continue;
    for (const [key, value] of run.local) localStorage.setItem(`footnote:${renamed(key)}`, value);
  }
  await new Promise((resolve) => (transaction.oncomplete = resolve));
}

/** The median time from the start of a load until `selector` is on the page. */
async function timeLoad(page, address, selector) {
  await page.goto(address);
  const times = [];
  while (times.length < LOADS) times.push(await timeReload(page, selector));
  return times.sort((a, b) => a - b)[LOADS >> 1];
}

async function timeImport(path) {
  const page = await browser.newPage();
  await page.goto(`${site.url}#/history`);
  const time = await timed(page, () => field(page, "Import").setInputFiles(path), "body", "Imported ");
  await page.close();
  return time;
}

const site = await serveSite();
const browser = await chromium.launch({ executablePath: chromiumPath() });
for (const count of [0, 100, 1000]) {
  const page = await browser.newPage();
  await page.goto(site.url);
  await page.evaluate(store, { run, count, localRuns: LOCAL_RUNS });
  const figures = { runs: count, startUpMs: await timeLoad(page, site.url, "body > main textarea") };
  if (count) {
    figures.historyMs = await timeLoad(page, `${site.url}#/history`, 'main a[href^="#/run/"]');
    figures.searchMs = await timed(page, () => field(page, "Search").fill("zorblat"), "main .empty");
    const saving = page.waitForEvent("download");
    figures.exportMs = await timed(page, () => button(page, "Download everything").click(), saving);
    figures.importMs = await timeImport(await (await saving).path());
    figures.openRunMs = await timeLoad(page, `${site.url}#/run/${"0".repeat(run.id.length)}`, "article");
  }
  console.log(figures);
  await page.close();
}
await browser.close();
site.close();
