// pdf.js in a worker, speaking as src/browser/worker.rs describes.
import { positionedText } from "./pdf-text.js";

const folder = new URL("./vendor/pdfjs/", import.meta.url).href;

// pdf.js loops over streams with `for await`, which Safari 26 cannot do by itself.
if (!(Symbol.asyncIterator in ReadableStream.prototype)) {
  Object.assign(ReadableStream.prototype, {
    /** @this {ReadableStream} */
    [Symbol.asyncIterator]() {
      const reader = this.getReader();
      return { next: () => reader.read() };
    },
  });
}

/** @param {string} file */
async function loadCMap(file) {
  const response = await fetch(`${folder}cmaps/${file}`);
  if (!response.ok) throw new Error(`${file} could not be loaded`);
  return new Uint8Array(await response.arrayBuffer());
}

async function start() {
  // Once its worker half is loaded here, pdf.js parses on this thread instead of starting another.
  const [pdfjs] = await Promise.all([import(`${folder}pdf.min.mjs`), import(`${folder}pdf.worker.min.mjs`)]);
  self.addEventListener("message", async ({ data: [, bytes] }) => {
    try {
      const text = await positionedText(pdfjs, bytes, loadCMap, (page, pages) =>
        self.postMessage(["progress", `${page}/${pages}`]),
      );
      const { buffer } = new TextEncoder().encode(text);
      self.postMessage(["done", "", buffer], { transfer: [buffer] });
    } catch (error) {
      self.postMessage(["failed", String(error)]);
    }
  });
  self.postMessage(["ready"]);
}

start().catch(reportError);
