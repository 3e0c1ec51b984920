// ./x bench: Footnote in Chromium beside a LangGraph pipeline, against the same paced, scripted provider.
import { cpus } from "node:os";
import { parseArgs } from "node:util";

import { chromium } from "@playwright/test";

import { chromiumPath } from "../browser/support/programs.js";
import { timeBaseline } from "./baseline.js";
import { LINE, TYPING_MS, timeFirstVisit } from "./first-visit.js";
import { memoryAfter, timeKeyless, timeRun } from "./footnote.js";

const PACING = { firstTokenMs: 500, promptMs: 50, charactersPerSecond: 320, wikiMs: 150 };
const PARTS = { standard, deep, few: fewCalls, overhead, article, visit, memory };
const USAGE = `Usage: ./x bench [--runs N] [--wiki ADDRESS --question TEXT] [PART...]
Times are medians of N runs (default 3). The parts are ${Object.keys(PARTS).join(", ")}.
The part "article" looks for long tasks while that question is researched on that wiki, and is skipped without them.`;

const { values, positionals } = parseArgs({
  options: { runs: { type: "string", default: "3" }, wiki: { type: "string" }, question: { type: "string" }, help: { type: "boolean" } },
  allowPositionals: true,
  strict: false,
});
const runs = Number(values.runs);
const isKnown = Object.keys(values).every((name) => ["runs", "wiki", "question"].includes(name)) && positionals.every((part) => part in PARTS);
if (!isKnown || !Number.isInteger(runs) || runs < 1) {
  console.log(USAGE);
  process.exit(values.help ? 0 : 2);
}

const seconds = (ms) => `${(ms / 1000).toFixed(2)} s`;
const megabytes = (bytes) => `${(bytes / 1e6).toFixed(1)} MB`;
/** The baseline is asked for as much as Footnote wrote, at the script's six characters a word. */
const wordsOf = (run) => Math.floor(run.report / 6);
const rows = [];
const work = [];

function row(measure, figure, target, met) {
  rows.push([measure, figure, target, met ? "met" : "MISSED"]);
}

function atMost(measure, figure, limit, unit = "") {
  row(measure, `${Math.round(figure)}${unit}`, `at most ${limit}${unit}`, figure <= limit);
}

function ratio(measure, ours, theirs, limit) {
  const figure = `${(ours / theirs).toFixed(3)} (${seconds(ours)} to ${seconds(theirs)})`;
  row(measure, figure, `at most ${limit}`, ours / theirs <= limit);
}

/** The middle value of each figure. */
function median(results) {
  const middle = (name) => results.map((result) => result[name]).sort((a, b) => a - b)[results.length >> 1];
  return Object.fromEntries(Object.keys(results[0]).map((name) => [name, middle(name)]));
}

async function repeat(measure) {
  const results = [];
  while (results.length < runs) results.push(await measure());
  return results;
}

function compareWork(depth, ours, theirs) {
  const sizes = ["researchers", "notes", "report"];
  const figures = (run) => [...sizes, "verdicts", "calls", "wikiRequests"].map((name) => run[name]);
  work.push([`${depth}, Footnote`, ...figures(ours)], [`${depth}, LangGraph`, ...figures(theirs)]);
  // Notes are left out, because Footnote's point at the source where the baseline's retell it.
  const least = Math.min(ours.researchers / theirs.researchers, ours.report / theirs.report);
  row(`${depth}: least share of the baseline's work`, least.toFixed(2), "at least 1", least >= 1);
  row(`${depth}: sentences judged`, `${ours.verdicts} of ${ours.sentences}`, "all", ours.verdicts >= ours.sentences);
}

async function standard() {
  const ours = median(await repeat(() => timeRun(browser, PACING)));
  const shape = { sub_questions: ours.researchers, follow_ups: 0, words: wordsOf(ours), critic: false };
  const theirs = median(await timeBaseline(PACING, shape, runs));
  ratio("Start to a checked report, to the baseline's", ours.done, theirs.done, 0.5);
  ratio("Start to the review form, to the baseline's", ours.gate, theirs.gate, 1.15);
  atMost("Approve to the first word on screen", ours.firstWord, 700, " ms");
  atMost("Tokens, in and out", ours.tokens, 60_000);
  atMost("Wiki requests", ours.wikiRequests, 10);
  compareWork("Standard", ours, theirs);
  await sideBySide("Standard", shape, 0.5);
}

async function deep() {
  const results = await repeat(() => timeRun(browser, PACING, { depth: "Deep" }));
  const ours = median(results);
  // The baseline's second round has as many researchers as ours had.
  const shape = { sub_questions: 5, follow_ups: Math.max(1, ours.researchers - 5), words: wordsOf(ours), critic: true };
  const theirs = median(await timeBaseline(PACING, shape, runs));
  ratio("Deep, to the baseline's", ours.done, theirs.done, 0.33);
  longestTask("any Deep run", results);
  compareWork("Deep", ours, theirs);
  await sideBySide("Deep", shape, 0.33);
}

/** The setting that gives up some quality for speed. */
async function sideBySide(depth, shape, limit) {
  const ours = median(await repeat(() => timeRun(browser, PACING, { depth, isSideBySide: true })));
  const theirs = median(await timeBaseline(PACING, { ...shape, words: wordsOf(ours) }, runs));
  ratio(`${depth} with sections side by side, to the baseline's`, ours.done, theirs.done, limit);
}

function longestTask(where, results) {
  const longest = Math.max(...results.map((result) => result.longestTask));
  row(`Longest task in ${where}`, longest ? `${longest} ms` : "none over 50 ms", "none over 50 ms", !longest);
}

async function article() {
  const { wiki, question } = values;
  if (!wiki || !question) return;
  const keyless = await repeat(() => timeKeyless(browser, { wiki, question }));
  longestTask(`an answer with no key, which took ${seconds(median(keyless).done)}`, keyless);
  longestTask("a Deep run on that wiki", await repeat(() => timeRun(browser, PACING, { depth: "Deep", wiki, question })));
}

async function fewCalls() {
  atMost("Calls on a free model", (await timeRun(browser, {}, { model: "stand-in:free" })).calls, 6);
}

async function overhead() {
  const { done } = median(await repeat(() => timeRun(browser, {})));
  row("A Standard run with no provider delay", `${Math.round(done)} ms`, "under 500 ms", done < 500);
}

async function visit() {
  const { ready, click, request, bytes } = median(await repeat(() => timeFirstVisit(browser)));
  const line = `${LINE.bitsPerSecond / 1e6} Mbit/s`;
  const figure = `${seconds(request - click)} (box at ${seconds(ready)}, request at ${seconds(request)}, ${megabytes(bytes)} sent)`;
  row(`First visit at ${line}, ${seconds(TYPING_MS)} of typing: Start to the first model request`, figure, "at most 2.40 s", request - click <= 2400);
}

async function memory() {
  const [early, late] = await memoryAfter(browser, [5, 50]);
  const figure = `${(late / early).toFixed(2)} (${megabytes(late)} to ${megabytes(early)})`;
  row("Memory after 50 runs, to that after 5", figure, "at most 1.2", late / early <= 1.2);
}

function printTable(headers, body) {
  const widths = headers.map((header, column) => Math.max(header.length, ...body.map((cells) => `${cells[column]}`.length)));
  const line = (cells) => `| ${cells.map((cell, column) => `${cell}`.padEnd(widths[column])).join(" | ")} |\n`;
  console.log([headers, widths.map((width) => "-".repeat(width)), ...body].map(line).join(""));
}

// The certificate is that of ../browser/support/outside.js, the browser's only way out.
const browser = await chromium.launch({ executablePath: chromiumPath(), args: ["--ignore-certificate-errors"] });
try {
  for (const part of positionals.length ? positionals : Object.keys(PARTS)) {
    console.error(`measuring: ${part}`);
    await PARTS[part]();
  }
} finally {
  await browser.close();
}

console.log(`Chromium ${browser.version()} on ${cpus().length} cores of ${cpus()[0].model}; medians of ${runs}.`);
console.log(`The model is a script, paced at ${JSON.stringify(PACING)}.\n`);
printTable(["Measure", "Figure", "Target", ""], rows);
if (work.length) {
  printTable(["Work done", "Researchers", "Notes (chars)", "Report (chars)", "Verdicts", "Calls", "Wiki requests"], work);
}
