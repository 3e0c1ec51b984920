// A plain static host: files under a sub-path, and no header but the content type.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";

import { DIST } from "./programs.js";

const SUB_PATH = "/some/folder/";
const TYPES = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
  ".webmanifest": "application/manifest+json",
};

/** Serves `site.folder`, which a test may change to publish a new release. `site.served` lists the files sent. */
export async function serveSite(folder = DIST) {
  const site = { folder, served: [] };
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, site.url);
    const file = pathname.slice(SUB_PATH.length) || "index.html";
    const body = pathname.startsWith(SUB_PATH) && (await readFile(join(site.folder, file)).catch(() => null));
    if (!body) return response.writeHead(404).end();
    site.served.push(file);
    response.writeHead(200, { "Content-Type": TYPES[extname(file)] ?? "application/octet-stream" }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  site.url = `http://127.0.0.1:${server.address().port}${SUB_PATH}`;
  site.close = () => server.close().closeAllConnections();
  return site;
}
