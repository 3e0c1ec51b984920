// Times what a person does with a run, at the usual size and at ten times that. Usage: node tests/bench/features.js
import { readFile, readdir } from "node:fs/promises";

import { chromium } from "@playwright/test";

import { unfold } from "../browser/run-steps.js";
import { QUESTIONS, button, field, research, setUp } from "../browser/support/journey.js";
import { ROOT, chromiumPath } from "../browser/support/programs.js";
import { withPage } from "./footnote.js";
import { timeReload, timed } from "./timed.js";

const CHECKED = 'article:not([aria-busy="true"])';
const EXPORTS = ["Markdown", "HTML page", "Word (DOCX)", "BibTeX", "RIS", "CSL-JSON", "APA"];
/** A tenth of the prose that the sample library has. */
const USUAL_CHARACTERS = 1_800;

const press = (page, name) => () => button(page, name).click();
const versions = (page) => field(page, "Version").locator("option").count();
const storedLines = (page) => page.evaluate(() => Object.keys(localStorage).filter((key) => key.includes("run/")).length);

/** Makes a request of the finished report, and waits for the version that it adds. */
async function request(page, name) {
  const added = `main:has(.versions option:nth-child(${Math.max(1, await versions(page)) + 1})):has(.further)`;
  return timed(page, press(page, name), `${added} ${CHECKED}`);
}

/** Rewrites until the log is `times` as long, then edits the report to be so too. */
async function grow(page, times) {
  const lines = await storedLines(page);
  await unfold(page, "Edit the text yourself");
  const text = await field(page, "Text, in Markdown").inputValue();
  while ((await storedLines(page)) < lines * times) await request(page, "For a twelve-year-old");
  if (!(await field(page, "Text, in Markdown").isVisible())) await unfold(page, "Edit the text yourself");
  // Each copy is worded apart, since an unchanged sentence is never checked twice.
  const copy = (_, number) => text.replaceAll(/ \[(?=\d)/g, ` ${"well ".repeat(number)}enough [`);
  await field(page, "Text, in Markdown").fill(Array.from({ length: times }, copy).join("\n\n"));
  return request(page, "Save and check");
}

async function timeExport(page, choice) {
  await button(page, "Export").click();
  return timed(page, press(page, choice), page.waitForEvent("download"));
}

async function sampleProse(characters) {
  const names = (await readdir(`${ROOT}/samples`)).filter((name) => name.endsWith(".txt"));
  const pages = await Promise.all(names.map((name) => readFile(`${ROOT}/samples/${name}`, "utf8")));
  const plain = pages.join("\n").replaceAll(/\[\[(?:[^\]|]*\|)?|\]\]|'{2,}/g, "");
  const prose = plain.match(/^[A-Z][^{}<>|=\n]*\.$/gm).join("\n\n");
  return prose.slice(0, prose.lastIndexOf(".", characters - 1) + 1);
}

async function measure(page, standIns, times) {
  await setUp(page, standIns);
  await research(page, QUESTIONS.threeParts);
  const figures = { "Check an edit": await grow(page, times), "Open the run": await timeReload(page, CHECKED) };
  for (const choice of EXPORTS) figures[`Export: ${choice}`] = await timeExport(page, choice);
  figures["Compare versions"] = await timed(page, () => field(page, "Compare with").selectOption({ index: 1 }), "ins");
  await field(page, "Compare with").selectOption("No comparison");
  figures.Timeline = await timed(page, press(page, "Timeline"), ".behind li");
  figures.Trace = await timed(page, press(page, "Trace"), ".waterfall li");
  figures["Study notes and quiz"] = await request(page, "Study notes and quiz");
  await button(page, "Time travel").click();
  const last = await field(page, "Step").locator("option").last().getAttribute("value");
  figures["Open a past step"] = await timed(page, () => field(page, "Step").selectOption(last), ".behind .findings");
  figures.Fork = await timed(page, press(page, "Fork from here"), `main:has(${CHECKED}) a`, "The original");

  await page.evaluate(() => (location.hash = "#/check"));
  const text = await sampleProse(USUAL_CHARACTERS * times);
  await field(page, "Text to check").fill(text);
  figures["Check my text"] = await timed(page, press(page, "Start checking"), CHECKED);
  return { ...figures, "(characters checked)": text.length };
}

const browser = await chromium.launch({ executablePath: chromiumPath() });
const sized = (times) => withPage(browser, (page, standIns) => measure(page, standIns, times));
const [usual, large] = [await sized(1), await sized(10)];
await browser.close();
const row = (name) => [name, { "usual, ms": usual[name], "ten times, ms": large[name] }];
console.table(Object.fromEntries(Object.keys(usual).map(row)));
