// Serves one release's files from a cache of its own, so the page opens offline and never mixes two releases.

/**
 * The build stamps this: `hashes` has every file's integrity hash, and `firstLoad` names those that the page starts with.
 * @type {{ id: string, hashes: Record<string, string>, firstLoad: string[] }}
 */
const RELEASE = { id: "", hashes: {}, firstLoad: [] };

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const PAGE = "./";
const home = worker.registration.scope;
const family = `footnote:${home} `;
const cacheName = family + RELEASE.id;

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("message", (event) => event.waitUntil(takeOverIfAlone(event.ports[0])));
worker.addEventListener("fetch", (event) => {
  const [address = ""] = event.request.url.split(/[?#]/);
  if (event.request.method !== "GET" || !address.startsWith(home)) return;
  const path = address.slice(home.length);
  if (path === "" || path === "index.html") event.respondWith(serve(PAGE));
  else if (Object.hasOwn(RELEASE.hashes, path)) event.respondWith(serve(path));
});

async function install() {
  const cache = await caches.open(cacheName);
  await Promise.all([PAGE, ...RELEASE.firstLoad].map(async (path) => cache.put(path, await download(path))));
}

async function activate() {
  await worker.clients.claim();
  const earlier = (await caches.keys()).filter((name) => name.startsWith(family) && name !== cacheName);
  await Promise.all(earlier.map((name) => caches.delete(name)));
}

/**
 * A tab that is starting asks this of a waiting release. Any other tab still needs the old one.
 * @param {MessagePort | undefined} reply
 */
async function takeOverIfAlone(reply) {
  const windows = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  const alone = windows.filter(({ url }) => /^(index\.html)?([?#]|$)/.test(url.replace(home, ""))).length <= 1;
  reply?.postMessage(alone);
  if (alone) await worker.skipWaiting();
}

/** @param {string} path */
async function serve(path) {
  const cache = await caches.open(cacheName);
  const kept = await cache.match(path, { ignoreVary: true });
  if (kept) return kept;
  try {
    const response = await download(path);
    // A full disk must not withhold a file that has arrived.
    await cache.put(path, response.clone()).catch(() => {});
    return response;
  } catch {
    // The host may have moved on to a newer release.
    worker.registration.update().catch(() => {});
    return Response.error();
  }
}

/**
 * Fails if the host now has another release's file.
 * @param {string} path
 */
async function download(path) {
  const response = await fetch(path, { cache: "no-cache", integrity: RELEASE.hashes[path] });
  // Some hosts rewrite HTML, so the page is known by its stamp rather than by a hash.
  if (!response.ok || (path === PAGE && !(await response.clone().text()).includes(RELEASE.id))) {
    throw new Error(`${path} is not part of release ${RELEASE.id}`);
  }
  return response;
}
