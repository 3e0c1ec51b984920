// Taking a report away. What each file holds is tested natively, in tests/exports.
import { execFileSync, spawnSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { pathToFileURL } from "node:url";

import { WRITER, say } from "./run-steps.js";
import {
  QUESTIONS,
  button,
  expect,
  expectAccessible,
  finishedReport,
  research,
  schema,
  screenshots,
  test,
} from "./support/index.js";

const NAME = "what-is-the-average-distance-from-the-earth-to-the-moon";
const firstQuote = (page) => page.locator(".sources li blockquote").first().textContent();

async function exported(page, choice) {
  await button(page, "Export").click();
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, choice).click()]);
  const path = test.info().outputPath(download.suggestedFilename());
  await download.saveAs(path);
  return { name: download.suggestedFilename(), path, text: await readFile(path, "utf8") };
}

/** A finished run whose report is `say`, left as it is whatever the checker finds. */
async function written(page, standIns, say) {
  await standIns.rule(WRITER, { say });
  await standIns.rule(schema("fixes"), { say: '{"fixes":[]}' });
  return research(page, QUESTIONS.oneFact);
}

test("each choice downloads its file, and only the heavy ones load the worker", async ({ desk }) => {
  await research(desk, QUESTIONS.oneFact);
  const workers = [];
  desk.on("worker", (worker) => workers.push(worker));
  const markdown = await exported(desk, "Markdown");
  expect(markdown.name).toBe(`${NAME}.md`);
  expect(markdown.text).toMatch(/\[\^\d\]: \[Moon\]\(http/);
  expect(workers).toEqual([]);

  const files = [
    ["Word (DOCX)", "docx", "word/footnotes.xml"],
    ["BibTeX", "bib", "title = {{Moon}}"],
    ["RIS", "ris", "TI  - Moon"],
    ["CSL-JSON", "csl.json", '"title": "Moon"'],
    ["APA", "apa.html", "<i>Moon</i>"],
    ["MLA", "mla.html", "“Moon.”"],
    ["Chicago", "chicago.html", "“Moon.”"],
  ];
  for (const [choice, extension, contents] of files) {
    const file = await exported(desk, choice);
    expect(file.name).toBe(`${NAME}.${extension}`);
    expect(file.text).toContain(contents);
  }
  await button(desk, "Export").click();
  await screenshots(desk, "export");
  await expectAccessible(desk);
});

test("copying gives the text with its sources", async ({ desk, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await research(desk, QUESTIONS.oneFact);
  await button(desk, "Export").click();
  await button(desk, "Copy text").click();
  await expect(desk.getByText("Copied, with its sources.")).toBeVisible();
  const text = await desk.evaluate("navigator.clipboard.readText()");
  expect(text).toMatch(/\.\[1\][^]*\n\[1\] .+ <http/);
  expect(text).toContain(await firstQuote(desk));
});

test("the HTML file stands alone, styled under its own policy", async ({ desk, standIns, context }) => {
  await written(desk, standIns, String.raw`The Moon is 999,999 km away [1]. Add \(a_1 + b_1\) <script>alert(1)</script>.`);
  const { path } = await exported(desk, "HTML page");
  const file = await context.newPage();
  const requests = [];
  file.on("request", (request) => requests.push(request.url()));
  await file.goto(pathToFileURL(path).href);

  await expect(file.locator(".doubtful .words").first()).toHaveCSS("text-decoration-style", "dotted");
  await expect(file.locator("math msub")).toHaveCount(2);
  await expect(file.locator("script")).toHaveCount(0);
  await file.getByRole("link", { name: "Footnote 1" }).first().click();
  await expect(file.locator(":target")).toContainText(await firstQuote(desk));
  expect(requests).toHaveLength(1);
  await expectAccessible(file);
});

test("formulas are the same in each export, across revisions and reloads", async ({ desk, standIns }) => {
  await standIns.rule(WRITER, { times: 1, say: "Add \\(a_1 + b_1\\) for the Moon [1].\n\n$$\\frac{x}{2}$$" });
  await standIns.rule(schema("fixes"), { say: '{"fixes":[]}' });
  await research(desk, QUESTIONS.oneFact);
  for (const version of [2, 3]) {
    await standIns.rule(WRITER, { times: 1, say: `KEEP 1-9\n\nThe Moon is ${version === 2 ? "far" : "distant"} [1].` });
    await say(desk, "Say where the Moon is");
    await expect(desk.getByLabel("Version", { exact: true }).getByRole("option")).toHaveCount(version);
    await finishedReport(desk);
    await desk.reload();
    await finishedReport(desk);
    const { text } = await exported(desk, "Markdown");
    expect(text).toContain("Add $a_1 + b_1$ for");
    expect(text).toContain("\n$$\\frac{x}{2}$$\n");
  }
});

test("printing gives the report and its sources, and none of the controls", async ({ desk, standIns }) => {
  test.skip(Boolean(spawnSync("pdftotext", ["-v"]).error), "needs pdftotext");
  await written(desk, standIns, "The Moon is 999,999 km away [1]. Its name is Луна.");
  await desk.emulateMedia({ colorScheme: "dark" });
  const pdf = await desk.pdf({ path: test.info().outputPath("report.pdf") });
  const text = execFileSync("pdftotext", ["-", "-"], { input: pdf, encoding: "utf8" }).replaceAll(/\s+/g, " ");

  expect(text.startsWith(QUESTIONS.oneFact), text).toBe(true);
  for (const kept of [/needs? a look/, /999,999 km away/, /⚠/, /Луна/, /oldid=/]) expect(text).toMatch(kept);
  expect(text).toContain(await firstQuote(desk));
  expect(text).not.toMatch(/Export|Settings|History|Take it further/);
});
