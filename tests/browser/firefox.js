// The main journeys in the system's Firefox, through Puppeteer.
import puppeteer from "puppeteer-core";

import { testJourneys } from "./support/other-browsers.js";
import { installed } from "./support/programs.js";

testJourneys("Firefox", async (context) => {
  const browser = await puppeteer.launch({ browser: "firefox", executablePath: installed("firefox-esr", "firefox") });
  context.after(() => browser.close());
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  const find = (path) => page.$(`xpath/${path}`);

  return {
    errors: async () => errors.join("\n"),
    open: (url) => page.goto(url),
    reload: () => page.reload(),
    evaluate: (script, ...args) => page.evaluate(script, ...args),
    click: (path) => page.locator(`xpath/${path}`).click(),
    upload: async (path, file) => (await find(path)).uploadFile(file),
    pressEscape: () => page.keyboard.press("Escape"),
    async fill(path, text) {
      await (await find(path)).evaluate((input) => (input.focus(), input.select()));
      await page.keyboard.type(text);
    },
  };
});
