// Where the things that tests run are found.
import { execFileSync } from "node:child_process";
import { resolve } from "node:path";

export const ROOT = resolve(import.meta.dirname, "../../..");

export const STAND_INS =
  process.env.FOOTNOTE_STAND_INS ?? resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "native/examples/stand-ins");

/** The path of the first of `names` that is installed. */
export function installed(...names) {
  const search = 'for name; do command -v "$name" && exit; done; echo "please install $1" >&2; exit 1';
  return execFileSync("sh", ["-c", search, "sh", ...names], { encoding: "utf8" }).trim();
}

export const chromiumPath = () =>
  process.env.FOOTNOTE_CHROMIUM ?? installed("chromium", "chromium-browser", "google-chrome");
