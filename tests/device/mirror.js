// The real models' files, fetched once into the tool cache, and a host on loopback that serves them in ranges.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createReadStream, existsSync, renameSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { pipeline } from "node:stream";

const FOLDER = join(process.env.FOOTNOTE_MODELS, "whole");
const FILES = ["tokenizer.json", "model.safetensors"];
/** The page checks each file's hash, so no other revision would pass. */
const HOMES = {
  reader: "https://huggingface.co/cross-encoder/ms-marco-MiniLM-L6-v2/resolve/233902d25c440f23af6f7d6e94d2946bac0bee0a",
  judge: "https://huggingface.co/MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli/resolve/6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
};

export function filesOf(model) {
  return FILES.map((name) => {
    const path = join(FOLDER, model, name);
    if (!existsSync(path)) {
      execFileSync("curl", ["--fail", "--silent", "--show-error", "--location", "--create-dirs", "--output", `${path}.part`, `${HOMES[model]}/${name}`]);
      renameSync(`${path}.part`, path);
    }
    return path;
  });
}

/** `mirror.ranges` has each Range header. A reply stops, without ending, after `mirror.holdAfter` bytes. */
export async function serveModel(model) {
  const paths = filesOf(model);
  const mirror = { ranges: [], holdAfter: Infinity };
  const server = createServer((request, response) => {
    const path = paths[FILES.indexOf(request.url.slice(1))];
    const { range } = request.headers;
    const start = Number(range?.match(/\d+/) ?? 0);
    if (range) mirror.ranges.push(range);
    const { size } = statSync(path);
    const headers = { "Access-Control-Allow-Origin": "*", "Cache-Control": "no-store" };
    response.writeHead(range ? 206 : 200, { ...headers, ...(range && { "Content-Range": `bytes ${start}-${size - 1}/${size}` }) });
    if (mirror.holdAfter < size) createReadStream(path, { start, end: mirror.holdAfter }).pipe(response, { end: false });
    else pipeline(createReadStream(path, { start }), response, () => {});
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  mirror.url = `http://127.0.0.1:${server.address().port}/`;
  mirror.close = () => server.close().closeAllConnections();
  return mirror;
}
