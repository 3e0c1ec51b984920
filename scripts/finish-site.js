// Trunk's last step: adds the scripts, icons and vendored libraries to what it has built, packs the page and stamps the release.
import { cpSync } from "node:fs";
import { basename, join } from "node:path";

import { packPage } from "./pack-page.js";
import { stampRelease } from "./stamp-release.js";

const ROOT = join(import.meta.dirname, "..");
const QUICKJS = "@jitl/quickjs-wasmfile-release-sync";
/** Files of npm packages, by the folder of `vendor/` that they go to. */
const VENDOR = {
  pdfjs: ["legacy/build/pdf.min.mjs", "legacy/build/pdf.worker.min.mjs", "cmaps", "LICENSE"].map((file) => `pdfjs-dist/${file}`),
  quickjs: ["dist/ffi.mjs", "dist/emscripten-module.browser.mjs", "dist/emscripten-module.wasm", "LICENSE"].map((file) => `${QUICKJS}/${file}`),
  "quickjs/types": ["@jitl/quickjs-ffi-types/dist/index.js"],
  "quickjs/core": ["quickjs-emscripten-core/dist/index.js"],
};

const site = process.env.TRUNK_STAGING_DIR;
if (!site) throw new Error("Trunk runs this script. Use `trunk build`.");

cpSync(join(ROOT, "web"), site, { recursive: true, filter: (path) => basename(path) !== "pdf-node.js" });
for (const [folder, files] of Object.entries(VENDOR)) {
  for (const file of files) {
    cpSync(join(ROOT, "node_modules", file), join(site, "vendor", folder, basename(file)), { recursive: true });
  }
}
cpSync(join(ROOT, "node_modules/xz-decompress/dist/package/xz-decompress.min.js"), join(site, "xz.js"));
if (process.env.TRUNK_PROFILE === "release") packPage(site);
stampRelease(site);
