// Asks pdf.js where each run of text stands. src/sources/documents/read/pdf makes paragraphs of the answer.

/** @typedef {typeof import("pdfjs-dist")} PdfJs */

const RIGHT_TO_LEFT = /[\u0590-\u08ff]/;
/** Nothing is drawn, so neither fonts nor images are needed. */
const TEXT_ONLY = { disableFontFace: true, maxImageSize: 0, isEvalSupported: false, verbosity: 0 };

/**
 * `[text, code]` for each glyph of a page, in the order of drawing.
 * @param {PdfJs} pdfjs
 * @param {import("pdfjs-dist").PDFPageProxy} page
 */
async function drawnGlyphs(pdfjs, page) {
  const { fnArray, argsArray } = await page.getOperatorList({ annotationMode: pdfjs.AnnotationMode.DISABLE });
  return argsArray
    .flatMap((args, index) => (fnArray[index] === pdfjs.OPS.showText ? args[0] : []))
    .filter((glyph) => glyph?.unicode)
    .map((glyph) => [glyph.unicode.toWellFormed(), glyph.originalCharCode]);
}

/**
 * One line of JSON for each page. Each of its `runs` is `[text, x, y, advance, size, angle]`, in points from the top
 * left and degrees clockwise. A page with Arabic or Hebrew also has its `glyphs`. Rejects with pdf.js's exception.
 * @param {PdfJs} pdfjs
 * @param {Uint8Array} data
 * @param {string} cMapUrl the folder of the character maps that Chinese, Japanese and Korean fonts need
 * @param {(page: number, pages: number) => void} onPage
 * @returns {Promise<string>}
 */
export async function positionedText(pdfjs, data, cMapUrl, onPage) {
  const useWorkerFetch = cMapUrl.startsWith("http");
  const pdf = await pdfjs.getDocument({ data, cMapUrl, useWorkerFetch, ...TEXT_ONLY }).promise;
  const lines = [];
  for (let number = 1; number <= pdf.numPages; number += 1) {
    onPage(number, pdf.numPages);
    const page = await pdf.getPage(number);
    const { transform } = page.getViewport({ scale: 1 });
    const runs = (await page.getTextContent({ disableNormalization: true })).items
      .filter((item) => "str" in item)
      .filter((item) => item.str.trim())
      .map((item) => {
        const [a, b, c, d, x, y] = pdfjs.Util.transform(transform, item.transform);
        const downward = item.dir === "ttb";
        const angle = (Math.atan2(b, a) * 180) / Math.PI + (downward ? 90 : 0);
        const numbers = [x, y, downward ? item.height : item.width, Math.hypot(c, d), angle];
        return [item.str.toWellFormed(), ...numbers.map((value) => Math.round(value * 100) / 100 || 0)];
      });
    const glyphs = runs.some(([text]) => RIGHT_TO_LEFT.test(`${text}`)) ? await drawnGlyphs(pdfjs, page) : [];
    lines.push(JSON.stringify({ runs, glyphs }));
    page.cleanup();
  }
  await pdf.destroy();
  return lines.join("\n");
}
