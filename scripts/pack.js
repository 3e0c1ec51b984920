// Gathers the site in dist/. Its argument is the folder that holds the compiled page and workers.
import { createHash } from "node:crypto";
import { cpSync, readFileSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";

import { DIST } from "./site.js";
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

const compiled = (/** @type {string} */ name) => join(process.argv[2] ?? "", name);

/** @type {(file: string, from: string, to: string) => void} */
function rewrite(file, from, to) {
  writeFileSync(file, readFileSync(file, "utf8").replaceAll(from, to));
}

function packPage() {
  const hash = createHash("sha256");
  for (const file of readdirSync(compiled("page")).sort()) hash.update(readFileSync(join(compiled("page"), file)));
  const name = `page-${hash.digest("hex").slice(0, 12)}`;
  const folder = join(DIST, name);
  cpSync(compiled("page"), folder, { recursive: true });
  rewrite(join(DIST, "start.js"), "page-HASH", name);
  // Some hosts hide files whose names begin with an underscore.
  renameSync(join(folder, "__wasm_split.js"), join(folder, "parts.js"));
  rewrite(join(folder, "footnote.js"), 'from "./__wasm_split.js"', 'from "./parts.js"');
}

rmSync(DIST, { recursive: true, force: true });
for (const folder of [join(ROOT, "web"), join(ROOT, "style"), compiled("reader"), compiled("exporter")]) {
  cpSync(folder, DIST, { recursive: true, filter: (path) => basename(path) !== "pdf-node.js" });
}
cpSync(join(ROOT, "index.html"), join(DIST, "index.html"));
for (const [folder, files] of Object.entries(VENDOR)) {
  for (const file of files) {
    cpSync(join(ROOT, "node_modules", file), join(DIST, "vendor", folder, basename(file)), { recursive: true });
  }
}
packPage();
stampRelease(DIST);
