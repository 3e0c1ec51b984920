// What a browser test imports. Each test has a site, stand-ins and a guard of its own.
import { test as base, expect } from "@playwright/test";

import { serveSite } from "./site.js";
import { Guard } from "./guard.js";
import { setUp } from "./journey.js";
import { KEY, watchForLeaks } from "./leaks.js";
import { startOutside } from "./outside.js";
import { StandIns } from "./stand-ins.js";

export * from "./journey.js";
export * from "./looks.js";
export { CALL, WIKI, schema } from "./stand-ins.js";
export { expect };

export const test = base.extend({
  site: async ({}, use) => {
    const site = await serveSite();
    await use(site);
    site.close();
  },
  standIns: async ({}, use) => {
    const standIns = await StandIns.start();
    await use(standIns);
    standIns.stop();
  },
  outside: async ({ standIns }, use) => {
    const outside = await startOutside(standIns);
    await use(outside);
    outside.close();
  },
  guard: async ({ site, standIns, outside }, use) => {
    const guard = new Guard(outside.stands);
    [site.url, standIns.endpoint, standIns.wiki].forEach((address) => guard.allow(address));
    await use(guard);
    expect(guard.problems).toEqual([]);
  },
  baseURL: ({ site }, use) => use(site.url),
  proxy: ({ outside }, use) => use(outside.proxy),
  context: async ({ context, guard }, use) => {
    await guard.watch(context);
    const leaks = watchForLeaks(context);
    await use(context);
    expect(await leaks()).toEqual([]);
  },
  /** The page, open and pointed at the stand-ins through Settings, with a marked key. */
  desk: async ({ page, standIns }, use) => {
    await page.goto("./");
    await setUp(page, { ...standIns, key: KEY });
    await use(page);
  },
  /**
   * Opens a page in another browser, under the same guard. Given a `profile` folder, that browser is a process of its
   * own that keeps its storage there, so a test can end it and start it again.
   */
  otherBrowser: async ({ playwright, browser, launchOptions, baseURL, proxy, guard }, use) => {
    const contexts = [];
    await use(async (profile) => {
      const context = await (profile
        ? playwright.chromium.launchPersistentContext(profile, { ...launchOptions, baseURL, proxy })
        : browser.newContext({ baseURL, proxy }));
      contexts.push(context);
      await guard.watch(context);
      return context.newPage();
    });
    await Promise.all(contexts.map((context) => context.close()));
  },
});
