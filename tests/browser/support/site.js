// A plain static host: a folder on loopback, with no header but the content type.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";

export const DIST = join(import.meta.dirname, "../../../dist");

export const TYPES = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
  ".webmanifest": "application/manifest+json",
};

/**
 * Serves `site.folder`, which a test may change to publish a new release. `site.served` lists the files sent.
 * `site.beforeSending` may give a promise that holds a file back.
 * The path is deep, so that every test shows that the page runs from any folder of a host.
 */
export async function serveSite() {
  const path = "/some/folder/";
  const site = { folder: DIST, served: [], beforeSending: () => {} };
  const server = createServer(async (request, response) => {
    const pathname = URL.parse(request.url, site.url)?.pathname ?? "";
    const file = pathname.slice(path.length) || "index.html";
    const body = pathname.startsWith(path) && (await readFile(join(site.folder, file)).catch(() => null));
    if (!body) return response.writeHead(404).end();
    await site.beforeSending(file);
    site.served.push(file);
    response.writeHead(200, { "Content-Type": TYPES[extname(file)] ?? "application/octet-stream" }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  site.url = `http://127.0.0.1:${server.address().port}${path}`;
  site.close = () => server.close().closeAllConnections();
  return site;
}
