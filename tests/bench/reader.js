// Times the on-device reader in Chromium beside ONNX Runtime Web, each on one thread and on the same 64 sentences.
// Usage: reader.js ONNXRUNTIME_WEB_FOLDER MODEL.onnx
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { chromium } from "@playwright/test";

import { chromiumPath } from "../browser/support/programs.js";
import { DIST, serveSite } from "../browser/support/site.js";
import { REFERENCE, scoreInWorker } from "../device/engine.js";
import { serveModel } from "../device/mirror.js";

const ROUNDS = 5;
const [runtime, model] = process.argv.slice(2);
if (!model) throw new Error("Give the folder of the npm package onnxruntime-web, and the reader as an ONNX file.");

/** Runs in the page. Sentences of like length share a batch, so that little is padded. */
async function timeOnnx({ texts, size, rounds }) {
  const ort = await import("./ort/ort.wasm.min.mjs");
  ort.env.wasm.numThreads = 1;
  const session = await ort.InferenceSession.create("model.onnx");
  const [SEPARATOR, times] = [102, []];
  texts.sort((one, other) => one.length - other.length);
  while (times.length <= rounds) {
    const start = performance.now();
    for (let first = 0; first < texts.length; first += size) {
      const batch = texts.slice(first, first + size);
      const { length } = batch.at(-1);
      const tensor = (value) => {
        const values = batch.flatMap((text) => Array.from({ length }, (_, at) => (at < text.length ? value(text, at) : 0)));
        return new ort.Tensor("int64", BigInt64Array.from(values, BigInt), [batch.length, length]);
      };
      const token_type_ids = tensor((text, at) => Number(at > text.indexOf(SEPARATOR)));
      await session.run({ input_ids: tensor((text, at) => text[at]), attention_mask: tensor(() => 1), token_type_ids });
    }
    times.push(performance.now() - start);
  }
  return times.slice(1);
}

const median = (times) => Math.round(times.sort((one, other) => one - other)[times.length >> 1]);
const [site, mirror] = await Promise.all([serveSite(), serveModel("reader")]);
site.folder = mkdtempSync(join(tmpdir(), "footnote-"));
cpSync(DIST, site.folder, { recursive: true });
cpSync(join(runtime, "dist"), join(site.folder, "ort"), { recursive: true });
cpSync(model, join(site.folder, "model.onnx"));
writeFileSync(join(site.folder, "index.html"), "");
const browser = await chromium.launch({ executablePath: chromiumPath() });
try {
  const page = await browser.newPage();
  await page.goto(site.url);
  const [pairs, texts] = ["pair", "tokens"].map((field) => REFERENCE.reader.map((row) => row[field]));
  const ours = median((await page.evaluate(scoreInWorker, { mirror: mirror.url, pairs, rounds: ROUNDS })).times);
  console.log(`Footnote: ${ours} ms for ${texts.flat().length} tokens, tokenizing included`);
  for (const size of [1, 8]) {
    const theirs = median(await page.evaluate(timeOnnx, { texts, size, rounds: ROUNDS }));
    console.log(`ONNX Runtime Web in batches of ${size}: ${theirs} ms; Footnote takes ${(ours / theirs).toFixed(2)} of that`);
  }
} finally {
  await browser.close();
  [site, mirror].forEach((server) => server.close());
  rmSync(site.folder, { recursive: true });
}
