// Starts the page's WebAssembly, which the HTML has been fetching since its first line arrived.
import { handOver, showFailure } from "./first-screen.js";
import { switchRelease, watchReleases } from "./releases.js";

/**
 * Trunk names these files after their contents, and writes their links as Trunk.toml says.
 * @param {"bindings" | "wasm"} id
 */
const address = (id) => /** @type {HTMLLinkElement} */ (document.getElementById(id)).href;

try {
  await switchRelease();
  const [bindings, wasm] = await Promise.all([import(address("bindings")), fetch(address("wasm"))]);
  await bindings.default({ module_or_path: wasm });
  await handOver();
  watchReleases();
} catch (error) {
  showFailure();
  throw error;
}
