// What pdf-worker.js does, for `./x read`: a PDF on standard input, its positioned text on standard output.
import process from "node:process";
import { buffer } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import * as pdfjs from "pdfjs-dist/legacy/build/pdf.mjs";
import { positionedText } from "./pdf-text.js";

const cMaps = fileURLToPath(import.meta.resolve("pdfjs-dist/cmaps/"));
try {
  process.stdout.write(await positionedText(pdfjs, new Uint8Array(await buffer(process.stdin)), cMaps, () => {}));
} catch (error) {
  process.stderr.write(String(error));
  process.exitCode = 2;
}
