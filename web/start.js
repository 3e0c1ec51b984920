// Starts the page's WebAssembly, which removes the loading notice once it has something to show.
import { switchRelease, watchReleases } from "./releases.js";

/** The build names this folder after its contents, because parts of two builds must never meet. */
const CODE = "page-HASH";

async function start() {
  const address = new URL(`${CODE}/footnote.js`, import.meta.url);
  const [page, wasm] = await Promise.all([import(address.href), fetch(new URL("footnote_bg.wasm", address))]);
  await page.default({ module_or_path: wasm });
}

try {
  await switchRelease();
  await start();
  watchReleases();
} catch (error) {
  document
    .getElementById("loading")
    ?.replaceChildren("Footnote could not load. Check the connection and reload. It needs a browser with WebAssembly.");
  throw error;
}
