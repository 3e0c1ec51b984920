// Hosts compress with gzip at best, and xz makes the page's code a quarter smaller than that. web/start.js unpacks it.
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** @param {string} site The folder of a built site. */
export function packPage(site) {
  const wasm = readdirSync(site).find((file) => /^footnote.*\.wasm$/.test(file));
  try {
    // WebAssembly has no alignment for the model of positions to find.
    execFileSync("xz", ["--lzma2=preset=6e,pb=0,lc=4", "--check=crc32", "--threads=1", join(site, wasm)]);
  } catch (cause) {
    throw new Error("A release build needs xz (Debian: apt-get install xz-utils; macOS: brew install xz).", { cause });
  }
  const page = join(site, "index.html");
  writeFileSync(page, readFileSync(page, "utf8").replace(wasm, `${wasm}.xz`));
}
