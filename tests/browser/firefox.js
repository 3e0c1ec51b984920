// The main journey in the system's Firefox. Playwright drives only its own build of it, so this uses Puppeteer.
import assert from "node:assert/strict";
import { test } from "node:test";

import puppeteer from "puppeteer-core";

import { serveSite } from "./support/site.js";
import { installed } from "./support/programs.js";
import { CALL, StandIns } from "./support/stand-ins.js";

const named = (role, name) => `::-p-aria([name="${name}"][role="${role}"])`;

test("in Firefox, a question leads through a reload at the review to a checked report", async (context) => {
  const [site, standIns] = await Promise.all([serveSite(), StandIns.start()]);
  context.after(() => [site.close(), standIns.stop()]);
  const browser = await puppeteer.launch({ browser: "firefox", executablePath: installed("firefox-esr", "firefox") });
  context.after(() => browser.close());
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  page.setDefaultTimeout(60_000);

  const press = (name) => page.locator(named("button", name)).click();
  async function type(name, text) {
    const field = await page.waitForSelector(`::-p-xpath(//*[@id=//label[normalize-space()="${name}"]/@for])`);
    await field.evaluate((input) => (input.focus(), input.select()));
    await page.keyboard.type(text);
  }

  await page.goto(site.url);
  await page.waitForSelector("#first-screen", { hidden: true });
  await press("Settings");
  await type("Endpoint", standIns.endpoint);
  await type("Model", standIns.model);
  await type("Wiki address", standIns.wiki);
  await page.keyboard.press("Escape");
  await type("Question", standIns.question);
  await press("Start research");

  await page.waitForSelector(named("form", "Review research"));
  const callsAtGate = (await standIns.requests(CALL)).length;
  await page.reload();
  await page.waitForSelector(named("form", "Review research"));
  assert.equal((await standIns.requests(CALL)).length, callsAtGate);
  await press("Approve");

  const report = await page.waitForSelector('article:not([aria-busy="true"])');
  const text = await report.evaluate((article) => article.innerText);
  assert.match(text, /(\d+) of \1 supported/);
  assert.match(text, /Tidal power/);
  assert.deepEqual(errors, []);
});
