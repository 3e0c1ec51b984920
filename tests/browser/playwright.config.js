import { defineConfig } from "@playwright/test";

import { ROOT, chromiumPath } from "./support/programs.js";

export default defineConfig({
  outputDir: `${ROOT}/test-results`,
  fullyParallel: true,
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  // Generous, since no test measures time and a busy machine must not fail one.
  timeout: 120_000,
  expect: { timeout: 30_000 },
  use: {
    screenshot: "only-on-failure",
    // The certificate is that of support/outside.js, the browser's only way out.
    launchOptions: { executablePath: chromiumPath(), args: ["--ignore-certificate-errors"] },
  },
});
