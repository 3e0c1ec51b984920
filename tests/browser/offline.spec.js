import { appendFileSync, cpSync, readdirSync } from "node:fs";
import { join } from "node:path";

import { stampRelease } from "../../scripts/stamp-release.js";
import { QUESTIONS, button, expect, finishedReport, research, setUp, test } from "./support/index.js";

/** Serves a copy of the site in which a style sheet and a worker's script both carry `name`. */
function publish(site, name) {
  const folder = test.info().outputPath(name);
  cpSync(site.folder, folder, { recursive: true });
  const sheet = readdirSync(folder).find((file) => /^shell.*\.css$/.test(file));
  appendFileSync(join(folder, sheet), `:root { --release: ${name}; }`);
  appendFileSync(join(folder, "worker.js"), `// ${name}`);
  stampRelease(folder);
  site.folder = folder;
}

const shownRelease = (page) => page.locator("html").evaluate((root) => getComputedStyle(root).getPropertyValue("--release"));
const workerScript = (page) => page.evaluate(() => fetch("worker.js").then((reply) => reply.text(), () => "refused"));

async function install(page, site) {
  publish(site, "first");
  await page.goto("./");
  await page.waitForFunction(() => navigator.serviceWorker.controller);
}

test("the first visit keeps the page alone, and a past run then reads offline", async ({ page, context, site, standIns }) => {
  await install(page, site);
  await setUp(page, standIns);
  await research(page, QUESTIONS.oneFact);
  expect(site.served.filter((file) => /reader|exporter|citations|vendor/.test(file))).toEqual([]);
  expect(await workerScript(page)).toContain("// first");

  site.close();
  await context.setOffline(true);
  await page.reload();
  await expect(await finishedReport(page)).toContainText("384,400");
  expect(await workerScript(page)).toContain("// first");
});

test("an open tab never gets a new release's files, which start once it is alone", async ({ page, context, site }) => {
  await install(page, site);
  publish(site, "second");
  expect(await workerScript(page)).toBe("refused");
  await expect(page.getByText("A new release")).toBeVisible();

  const other = await context.newPage();
  await other.goto("./");
  await expect(other.getByText("A new release")).toBeVisible();
  expect([await shownRelease(page), await shownRelease(other)]).toEqual(["first", "first"]);

  await other.close();
  await button(page, "Reload").click();
  await expect(page.locator("html")).toHaveCSS("--release", "second");
  await expect(button(page, "Settings")).toBeVisible();
  expect(await workerScript(page)).toContain("// second");
  await expect.poll(() => page.evaluate(() => caches.keys())).toHaveLength(1);
});

test("the browser reads the manifest and its icons", async ({ page, site }) => {
  await install(page, site);
  const browser = await page.context().newCDPSession(page);
  const { errors, data } = await browser.send("Page.getAppManifest");
  expect(errors).toEqual([]);
  for (const { src } of JSON.parse(data).icons) {
    await page.evaluate((src) => Object.assign(new Image(), { src }).decode(), src);
  }
});
