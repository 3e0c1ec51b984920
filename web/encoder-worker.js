// The `encoder` package in a worker, speaking as src/browser/worker.rs describes.
importScripts("./encoder.js");

async function start() {
  // @ts-expect-error: the script above declares it.
  const bindings = wasm_bindgen; // eslint-disable-line no-undef
  await bindings({ module_or_path: "./encoder_bg.wasm" });
  const session = new bindings.Session();
  self.addEventListener("message", ({ data: [request, bytes] }) => {
    try {
      self.postMessage(["done", session.answer(request, bytes)]);
    } catch (error) {
      // A refusal is a string. Anything else is a trap, which the page hears of as a crash.
      if (typeof error !== "string") throw error;
      self.postMessage(["failed", error]);
    }
  });
  self.postMessage(["ready"]);
}

start().catch(reportError);
