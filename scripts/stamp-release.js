// The last step of a build: names the release after its files, and writes the service worker that keeps them.
import { createHash } from "node:crypto";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join, relative, sep } from "node:path";

const PAGE = "index.html";
const WORKER = "service-worker.js";
const FIRST_LOAD = /^((start|first-screen|releases|xz)\.js|footnote[^/]*|icon\.svg|[^/]+\.css)$/;
const RELEASE_TAG = /(<meta name="release" content=")[^"]*/;

/** @param {string | Buffer} content */
const sha256 = (content) => createHash("sha256").update(content).digest();

/** @param {string} site The folder of a built site. */
export function stampRelease(site) {
  const paths = readdirSync(site, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(site, join(entry.parentPath, entry.name)).replaceAll(sep, "/"))
    .filter((path) => path !== PAGE && path !== WORKER)
    .sort();
  const hashes = Object.fromEntries(
    paths.map((path) => [path, `sha256-${sha256(readFileSync(join(site, path))).toString("base64")}`]),
  );
  const page = readFileSync(join(site, PAGE), "utf8").replace(RELEASE_TAG, "$1");
  const worker = readFileSync(new URL(`../web/${WORKER}`, import.meta.url), "utf8");
  const id = sha256(JSON.stringify([hashes, page, worker])).toString("hex", 0, 8);
  const release = JSON.stringify({ id, hashes, firstLoad: paths.filter((path) => FIRST_LOAD.test(path)) });

  writeFileSync(join(site, PAGE), page.replace(RELEASE_TAG, (_, tag) => tag + id));
  writeFileSync(join(site, WORKER), worker.replace(/^const RELEASE = .*$/m, () => `const RELEASE = ${release};`));
}
