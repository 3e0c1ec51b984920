// Asks pdf.js where each run of text stands. src/sources/documents/read/pdf makes paragraphs of the answer.

/** @typedef {typeof import("pdfjs-dist")} PdfJs */

/**
 * One line of JSON for each page: `[text, x, y, advance, size, angle]` for each run, in points from the top left,
 * with the direction of writing in degrees clockwise. Rejects with pdf.js's own exception.
 * @param {PdfJs} pdfjs
 * @param {Uint8Array} data
 * @param {string} cMapUrl the folder of the character maps that Chinese, Japanese and Korean fonts need
 * @param {(page: number, pages: number) => void} onPage
 * @returns {Promise<string>}
 */
export async function positionedText(pdfjs, data, cMapUrl, onPage) {
  const options = { data, cMapUrl, useWorkerFetch: URL.canParse(cMapUrl), isEvalSupported: false, verbosity: 0 };
  const pdf = await pdfjs.getDocument(options).promise;
  const lines = [];
  for (let number = 1; number <= pdf.numPages; number += 1) {
    onPage(number, pdf.numPages);
    const page = await pdf.getPage(number);
    const { transform } = page.getViewport({ scale: 1 });
    const runs = (await page.getTextContent()).items
      .filter((item) => "str" in item)
      .filter((item) => item.str.trim())
      .map((item) => {
        const [a, b, c, d, x, y] = pdfjs.Util.transform(transform, item.transform);
        const downward = item.dir === "ttb";
        const angle = (Math.atan2(b, a) * 180) / Math.PI + (downward ? 90 : 0);
        const numbers = [x, y, downward ? item.height : item.width, Math.hypot(c, d), angle];
        return [item.str.toWellFormed(), ...numbers.map((value) => Math.round(value * 100) / 100 || 0)];
      });
    lines.push(JSON.stringify(runs));
    page.cleanup();
  }
  await pdf.destroy();
  return lines.join("\n");
}
