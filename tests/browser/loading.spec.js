import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

import { QUESTIONS, ask, button, expect, field, finishedReport, approve, research, setUp, test } from "./support/index.js";

const isWorkbench = (file) => file.includes("split_workbench");

test("the first load is under 500 KB, and the rest comes at the first touch", async ({ page, site }) => {
  await page.goto("./");
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  await expect(field(page, "Question")).toBeVisible();
  const sizes = [...new Set(site.served)].map((file) => gzipSync(readFileSync(join(site.folder, file))).length);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(500_000);
  await field(page, "Question").press("W");
  await expect.poll(() => site.served.some(isWorkbench)).toBe(true);
});

test.describe("with no service worker", () => {
  test.use({ serviceWorkers: "block" });

  test("if the rest cannot be loaded the page says so, keeps the question, and goes on once it can", async ({ page, site, standIns }) => {
    await page.goto("./");
    await expect(field(page, "Question")).toBeVisible();
    const { folder } = site;
    site.folder = test.info().outputPath("nothing");
    await setUp(page, standIns);
    await ask(page, QUESTIONS.oneFact);
    await expect(page.getByRole("alert")).toContainText("could not be loaded");
    site.folder = folder;
    await button(page, "Start research").click();
    await approve(page);
    await expect(await finishedReport(page)).toContainText("384,400");
  });
});

test("past runs are listed with no touch, even if only IndexedDB has them", async ({ desk }) => {
  await research(desk, QUESTIONS.oneFact);
  await desk.evaluate(() => localStorage.clear());
  await desk.goto("./");
  await expect(desk.getByRole("link", { name: QUESTIONS.oneFact })).toBeVisible();
});
