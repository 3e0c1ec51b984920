// The journeys that are repeated in the browsers that Playwright cannot drive, since it needs its own builds of them.
import assert from "node:assert/strict";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

import { expect } from "@playwright/test";

import { latin, pdf } from "../fixtures/documents.js";
import { serveSite } from "./site.js";
import { CALL, StandIns } from "./stand-ins.js";

/**
 * @typedef {object} Tab What the journeys need of a browser. Elements are named by XPath, and are already there.
 * @property {(url: string) => Promise<unknown>} open
 * @property {() => Promise<unknown>} reload
 * @property {(script: Function, ...args: unknown[]) => Promise<any>} evaluate
 * @property {(path: string) => Promise<unknown>} click
 * @property {(path: string, text: string) => Promise<unknown>} fill
 * @property {(path: string, file: string) => Promise<unknown>} upload
 * @property {() => Promise<unknown>} pressEscape
 * @property {() => Promise<string>} errors What the page has thrown so far.
 */

const WALL = "The harbour wall of Aldmere is 412 metres long.";
const WAITING = { timeout: 60_000, intervals: [100] };

const button = (name) => `//button[normalize-space()="${name}" or @aria-label="${name}"][not(@disabled)]`;
const label = (name) => `//label[normalize-space()="${name}"]`;
const field = (name) => `//*[@id=${label(name)}/@for]`;
const REVIEW = '//form[@aria-label="Review research"]';
const CHECKED_REPORT = '//article[@aria-label="Report"][not(@aria-busy="true")]';

/** Runs in the page. The text of the first element at `path`, or null if it is not on show. */
function shownText(path) {
  const element = document.evaluate(path, document, null, XPathResult.FIRST_ORDERED_NODE_TYPE).singleNodeValue;
  return element?.checkVisibility() ? element.innerText : null;
}

/** Runs in the page. WebDriver cannot answer a browser's own "Save as" window, so the file is kept from it. */
function keepDownloads() {
  const createObjectURL = URL.createObjectURL;
  const blobs = new Map();
  URL.createObjectURL = (blob) => {
    const address = createObjectURL(blob);
    blobs.set(address, blob);
    return address;
  };
  HTMLAnchorElement.prototype.click = async function () {
    window.downloaded = { name: this.download, text: await blobs.get(this.href).text() };
  };
}

/** The steps of a person, each of which first waits for its control. */
function stepsIn(tab) {
  async function read(path) {
    const text = () => tab.evaluate(shownText, path);
    await expect.poll(text, { ...WAITING, message: `waiting for ${path}` }).not.toBeNull();
    return text();
  }
  const onceShown = (action) => async (path, value) => {
    await read(path);
    await action(path, value);
  };
  return { read, click: onceShown(tab.click), fill: onceShown(tab.fill), upload: onceShown(tab.upload) };
}

/**
 * @param {string} browser
 * @param {(context: import("node:test").TestContext) => Promise<Tab>} launch Closes the browser after that test.
 */
export function testJourneys(browser, launch) {
  function journey(title, body) {
    test(`in ${browser}, ${title}`, async (context) => {
      const [site, standIns] = await Promise.all([serveSite(), StandIns.start()]);
      context.after(() => [site.close(), standIns.stop()]);
      const tab = await launch(context);
      const steps = stepsIn(tab);
      await tab.open(site.url);
      await expect.poll(() => tab.evaluate(shownText, '//*[@id="first-screen"]'), WAITING).toBeNull();
      await steps.click(button("Settings"));
      await steps.fill(field("Endpoint"), standIns.endpoint);
      await steps.fill(field("Model"), standIns.model);
      await steps.fill(field("Wiki address"), standIns.wiki);
      await tab.pressEscape();
      await body({ ...steps, context, tab, standIns });
      assert.equal(await tab.errors(), "");
    });
  }

  journey("a question leads through a reload at the review to a checked report", async (steps) => {
    const { read, click, fill, tab, standIns } = steps;
    await fill(field("Question"), standIns.question);
    await click(button("Start research"));
    await read(REVIEW);
    const callsAtGate = (await standIns.requests(CALL)).length;
    await tab.reload();
    await read(REVIEW);
    assert.equal((await standIns.requests(CALL)).length, callsAtGate);
    await click(REVIEW + button("Approve"));

    const report = await read(CHECKED_REPORT);
    assert.match(report, /\b([1-9]\d*) of \1 supported/);
    assert.match(report, /\bTide\b/);
  });

  journey("a PDF is quoted with its page, and the report is exported as DOCX", async (steps) => {
    const { read, click, fill, upload, context, tab } = steps;
    const folder = await mkdtemp(join(tmpdir(), "footnote-"));
    context.after(() => rm(folder, { recursive: true }));
    const survey = join(folder, "survey.pdf");
    await writeFile(survey, pdf([latin(["This survey was made in the spring."]), latin([WALL])]));

    await click(label("My documents"));
    await click(label("My wiki"));
    await upload(field("Add documents"), survey);
    await read('//a[normalize-space()="1 document in your library"]');
    await fill(field("Question"), "How long is the harbour wall?");
    await click(button("Start research"));
    await click(REVIEW + button("Approve"));
    await read(CHECKED_REPORT);
    // This text includes quotes that are folded away.
    const report = await tab.evaluate(() => document.querySelector('article[aria-label="Report"]').textContent);
    expect(report).toContain(WALL);
    assert.match(report, /survey\.pdf.*Page 2/s);

    await tab.evaluate(keepDownloads);
    await click(button("Export"));
    await click(button("Word (DOCX)"));
    const downloaded = () => tab.evaluate(() => window.downloaded ?? null);
    await expect.poll(downloaded, WAITING).not.toBeNull();
    const { name, text } = await downloaded();
    assert.equal(name, "how-long-is-the-harbour-wall.docx");
    assert.match(text, /^PK.*word\/footnotes\.xml/s);
  });
}
