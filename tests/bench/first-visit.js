// A newcomer on a slow line: opens the address, pastes a key, types a question and presses Start.
import { once } from "node:events";
import { readFileSync, readdirSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";

import { button, field } from "../browser/support/journey.js";
import { KEY } from "../browser/support/leaks.js";
import { startOutside } from "../browser/support/outside.js";
import { DIST, TYPES } from "../browser/support/site.js";
import { CALL, StandIns } from "../browser/support/stand-ins.js";

export const LINE = { bitsPerSecond: 1_600_000, roundTripMs: 150 };
export const TYPING_MS = 5000;
const PACKET_BYTES = 4000;

/**
 * Serves a site gzipped, with validators, down one slow line that all requests share. The server does the slowing,
 * because the browser's own throttling leaves out a service worker's requests.
 */
async function serveSlowly(folder) {
  const files = readdirSync(folder, { recursive: true }).filter((file) => statSync(join(folder, file)).isFile());
  const bodies = new Map(files.map((file) => [file, gzipSync(readFileSync(join(folder, file)))]));
  const host = { bytes: 0 };
  let lineFreeAt = 0;
  const server = createServer(async (request, response) => {
    const file = request.url.slice(1) || "index.html";
    await sleep(LINE.roundTripMs);
    if (!bodies.has(file)) return response.writeHead(404).end();
    if (request.headers["if-none-match"]) return response.writeHead(304).end();
    const body = bodies.get(file);
    const type = TYPES[extname(file)] ?? "application/octet-stream";
    response.writeHead(200, { "Content-Type": type, "Content-Encoding": "gzip", "Cache-Control": "no-cache", ETag: '"1"' });
    // Each packet is booked from when the last was due, so that late timers do not slow the line.
    let due = performance.now();
    for (let start = 0; start < body.length && !response.destroyed; start += PACKET_BYTES) {
      const packet = body.subarray(start, start + PACKET_BYTES);
      due = lineFreeAt = Math.max(lineFreeAt, due) + (packet.length * 8000) / LINE.bitsPerSecond;
      await sleep(Math.max(0, due - performance.now()));
      host.bytes += packet.length;
      response.write(packet);
    }
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  host.url = `http://127.0.0.1:${server.address().port}/`;
  host.close = () => server.close().closeAllConnections();
  return host;
}

/** Milliseconds from opening the address: to the question box, to the click on Start, and to the first model request. */
export async function timeFirstVisit(browser, folder = DIST) {
  const [host, standIns] = await Promise.all([serveSlowly(folder), StandIns.start()]);
  const outside = await startOutside(standIns);
  const context = await browser.newContext({ proxy: outside.proxy });
  try {
    const page = await context.newPage();
    await page.addInitScript(() => addEventListener("click", (event) => event.isTrusted && (globalThis.clicked = Date.now()), true));
    const opened = Date.now();
    await page.goto(host.url, { waitUntil: "commit" });
    await page.waitForFunction(() => document.querySelector("textarea")?.checkVisibility());
    const ready = Date.now();
    await field(page, "API key").fill(KEY);
    await field(page, "Question").focus();
    const letters = [...standIns.question];
    for (const [index, letter] of letters.entries()) {
      await sleep(Math.max(0, ready + (TYPING_MS * (index + 1)) / letters.length - Date.now()));
      await page.keyboard.type(letter);
    }
    await button(page, "Start research").click();
    const clicked = await page.evaluate(() => globalThis.clicked);
    await page.waitForURL(/#\/run\//, { waitUntil: "commit" });
    const [first] = await standIns.reached("finished", CALL);
    if (!first.body.includes(standIns.question)) throw new Error("the question did not reach the model whole");
    return { ready: ready - opened, click: clicked - opened, request: first.arrived - opened, bytes: host.bytes };
  } finally {
    await context.close();
    [outside.close, host.close].forEach((close) => close());
    standIns.stop();
  }
}
