// Drives the page's own encoder worker, with nothing of the page around it.
import { readFileSync } from "node:fs";

export const REFERENCE = JSON.parse(readFileSync(new URL("reference.json", import.meta.url), "utf8"));

/** Runs in the page. Loads the model at `mirror`, scores the pairs `rounds` times, and gives the logits and each round's time. */
export async function scoreInWorker({ mirror, pairs, rounds = 1 }) {
  const worker = new Worker("encoder-worker.js");
  const reply = () => new Promise((resolve) => (worker.onmessage = ({ data }) => resolve(data[1])));
  const call = (request, bytes = new Uint8Array()) => (worker.postMessage([JSON.stringify(request), bytes]), reply());
  await reply();
  for (const [role, name] of Object.entries({ tokenizer: "tokenizer.json", weights: "model.safetensors" })) {
    const bytes = await (await fetch(mirror + name)).bytes();
    await call({ [role]: bytes.length }, bytes);
  }
  await call({ score: pairs.slice(0, 1) });
  const result = { times: [] };
  while (result.times.length < rounds) {
    const start = performance.now();
    result.logits = JSON.parse(await call({ score: pairs }));
    result.times.push(performance.now() - start);
  }
  worker.terminate();
  return result;
}
