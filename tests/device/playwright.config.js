import { defineConfig } from "@playwright/test";

import browser from "../browser/playwright.config.js";

// One at a time, since the judge takes a gigabyte and a whole core.
export default defineConfig(browser, { testDir: import.meta.dirname, workers: 1, timeout: 300_000, expect: { timeout: 60_000 } });
