// What pdf-worker.js does, for `./x read`: a PDF on standard input, its positioned text on standard output.
import { readFile } from "node:fs/promises";
import process from "node:process";
import { buffer } from "node:stream/consumers";
import * as pdfjs from "pdfjs-dist/legacy/build/pdf.mjs";
import { positionedText } from "./pdf-text.js";

const cMaps = import.meta.resolve("pdfjs-dist/cmaps/");
const loadCMap = async (/** @type {string} */ file) => new Uint8Array(await readFile(new URL(file, cMaps)));
try {
  process.stdout.write(await positionedText(pdfjs, new Uint8Array(await buffer(process.stdin)), loadCMap, () => {}));
} catch (error) {
  process.stderr.write(String(error));
  process.exitCode = 2;
}
