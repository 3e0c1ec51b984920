// Starts the page's WebAssembly, which removes the loading notice once it has something to show.
try {
  const address = new URL("footnote.js", import.meta.url);
  const [page, wasm] = await Promise.all([import(address.href), fetch(new URL("footnote_bg.wasm", address))]);
  await page.default({ module_or_path: wasm });
} catch (error) {
  document
    .getElementById("loading")
    ?.replaceChildren("Footnote could not load. Check the connection and reload. It needs a browser with WebAssembly.");
  throw error;
}

export {};
