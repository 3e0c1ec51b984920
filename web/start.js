// Starts the page's WebAssembly, which the HTML has been fetching since its first line arrived.
import { handOver, showFailure } from "./first-screen.js";
import { switchRelease, watchReleases } from "./releases.js";

/**
 * Trunk names these files after their contents, and writes their links as Trunk.toml says.
 * @param {"bindings" | "wasm"} id
 */
const address = (id) => /** @type {HTMLLinkElement} */ (document.getElementById(id)).href;

/**
 * A release build packs the page's code: see scripts/pack-page.js. It is still compiled as it arrives.
 * @param {Response} reply
 */
function unpacked(reply) {
  if (!address("wasm").endsWith(".xz") || !reply.ok) return reply;
  const { XzReadableStream } = Reflect.get(globalThis, "xz-decompress");
  return new Response(new XzReadableStream(reply.body), { headers: { "Content-Type": "application/wasm" } });
}

try {
  await switchRelease();
  const [bindings, wasm] = await Promise.all([import(address("bindings")), fetch(address("wasm"))]);
  await bindings.default({ module_or_path: unpacked(wasm) });
  await handOver();
  watchReleases();
} catch (error) {
  showFailure();
  throw error;
}
