// Starts the Rust binary that this worker is named after.
// A failed load rejects a promise, which the page never hears of unless it is reported as an error.
importScripts(`./${self.name}.js`);
// @ts-expect-error: the script above declares it.
wasm_bindgen({ module_or_path: `./${self.name}_bg.wasm` }).catch(reportError); // eslint-disable-line no-undef
