// Asks pdf.js where each run of text stands. src/sources/documents/read/pdf makes paragraphs of the answer.

/** @typedef {typeof import("pdfjs-dist")} PdfJs */
/** @typedef {import("pdfjs-dist").PDFPageProxy} Page */

const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;
/** Nothing is drawn, so neither fonts nor images are needed. */
const TEXT_ONLY = { disableFontFace: true, maxImageSize: 0, isEvalSupported: false, useWorkerFetch: false, verbosity: 0 };
/** In points. A thicker shape is no line through a word. */
const THICKEST_RULE = 3;
const INVISIBLE_TEXT = 3;

const rounded = (/** @type {number[]} */ numbers) => numbers.map((value) => Math.round(value * 100) / 100 || 0);

/**
 * A box of the PDF's own space as `[left, top, right, bottom]` on the page.
 * @type {(pdfjs: PdfJs, box: ArrayLike<number>, matrix: number[]) => [number, number, number, number]}
 */
function placed(pdfjs, box, matrix) {
  /** @type {[number, number, number, number]} */
  const bounds = [Infinity, Infinity, -Infinity, -Infinity];
  pdfjs.Util.axialAlignedBoundingBox(box, matrix, bounds);
  return bounds;
}

/**
 * What a page draws: its glyphs in order, and its level lines.
 * @param {PdfJs} pdfjs
 * @param {Page} page
 * @param {number[]} matrix
 */
async function drawing(pdfjs, page, matrix) {
  const { OPS, Util } = pdfjs;
  const { fnArray, argsArray } = await page.getOperatorList({ annotationMode: pdfjs.AnnotationMode.DISABLE });
  const [saved, rules] = /** @type {[number[][], number[][]]} */ ([[], []]);
  /** @type {{ unicode: string, width: number, originalCharCode: number }[][]} */
  const glyphs = [];
  let invisible = false;
  for (const [index, operator] of fnArray.entries()) {
    const args = argsArray[index];
    if (operator === OPS.save || operator === OPS.paintFormXObjectBegin) saved.push(matrix);
    if (operator === OPS.restore || operator === OPS.paintFormXObjectEnd) matrix = saved.pop() ?? matrix;
    if (operator === OPS.transform) matrix = Util.transform(matrix, args);
    if (operator === OPS.paintFormXObjectBegin && args[0]) matrix = Util.transform(matrix, args[0]);
    if (operator === OPS.setTextRenderingMode) invisible ||= args[0] === INVISIBLE_TEXT;
    if (operator === OPS.showText) glyphs.push(args[0]);
    if (operator === OPS.constructPath && args[0] !== OPS.endPath && args[2]) {
      const [left, top, right, bottom] = placed(pdfjs, args[2], matrix);
      if (bottom - top < THICKEST_RULE) rules.push(rounded([left, right, (top + bottom) / 2]));
    }
  }
  return { glyphs: glyphs.flat().filter((glyph) => glyph?.unicode), rules, invisible };
}

/**
 * What was added to a page after it was made: the values of a form, and lines struck through its text.
 * @param {PdfJs} pdfjs
 * @param {Page} page
 * @param {number[]} matrix
 */
async function annotations(pdfjs, page, matrix) {
  const [fields, rules] = /** @type {[unknown[][], number[][]]} */ ([[], []]);
  for (const { subtype, rect, quadPoints, fieldValue, checkBox, radioButton, buttonValue, hidden, password } of await page.getAnnotations()) {
    const isTicked = radioButton ? fieldValue === buttonValue : fieldValue && fieldValue !== "Off";
    const value = checkBox || radioButton ? (isTicked ? "☒" : "☐") : [fieldValue ?? []].flat().join(", ");
    if (subtype === "Widget" && !hidden && !password) fields.push([value.toWellFormed(), ...rounded(placed(pdfjs, rect, matrix))]);
    for (let at = 0; subtype === "StrikeOut" && at < quadPoints?.length; at += 8) {
      const [left, top, right, bottom] = placed(pdfjs, [0, 1, 6, 7].map((corner) => quadPoints[at + corner]), matrix);
      rules.push(rounded([left, right, (top + bottom) / 2]));
    }
  }
  return { fields, rules };
}

/**
 * The fields of `Drawn` in src/sources/documents/read/pdf/runs.rs.
 * @param {PdfJs} pdfjs
 * @param {Page} page
 */
async function readPage(pdfjs, page) {
  const { transform } = page.getViewport({ scale: 1 });
  const runs = (await page.getTextContent({ disableNormalization: true })).items
    .filter((item) => "str" in item)
    .filter((item) => item.str.trim())
    .map((item) => {
      const [a, b, c, d, x, y] = pdfjs.Util.transform(transform, item.transform);
      const downward = item.dir === "ttb";
      const angle = (Math.atan2(b, a) * 180) / Math.PI + (downward ? 90 : 0);
      return [item.str.toWellFormed(), ...rounded([x, y, downward ? item.height : item.width, Math.hypot(c, d), angle])];
    });
  const [drawn, added] = [await drawing(pdfjs, page, transform), await annotations(pdfjs, page, transform)];
  const rules = [...drawn.rules, ...added.rules];
  const ordered = runs.some(([text]) => RIGHT_TO_LEFT.test(`${text}`)) ? drawn.glyphs : [];
  const widths = new Map(rules.length ? drawn.glyphs.map((glyph) => [glyph.unicode.toWellFormed(), glyph.width || 0]) : []);
  const glyphs = ordered.map((glyph) => [glyph.unicode.toWellFormed(), glyph.originalCharCode]);
  return { runs, glyphs, rules, widths: [...widths], fields: added.fields, invisible: drawn.invisible };
}

/**
 * One line of JSON for each page. Rejects with pdf.js's exception. Only its parser is used: its scripting belongs to
 * its viewer and its sandbox, and the site has neither.
 * @param {PdfJs} pdfjs
 * @param {Uint8Array} data
 * @param {(file: string) => Promise<Uint8Array>} loadCMap gives a character map that a Chinese, Japanese or Korean font needs
 * @param {(page: number, pages: number) => void} onPage
 * @returns {Promise<string>}
 */
export async function positionedText(pdfjs, data, loadCMap, onPage) {
  class BinaryDataFactory {
    /** @param {{ kind: string, filename: string }} wanted */
    fetch({ kind, filename }) {
      return kind === "cMapUrl" ? loadCMap(filename) : Promise.reject(new Error(`Text needs no ${filename}`));
    }
  }
  const pdf = await pdfjs.getDocument({ data, BinaryDataFactory, ...TEXT_ONLY }).promise;
  const lines = [];
  for (let number = 1; number <= pdf.numPages; number += 1) {
    onPage(number, pdf.numPages);
    const page = await pdf.getPage(number);
    lines.push(JSON.stringify(await readPage(pdfjs, page)));
    page.cleanup();
  }
  await pdf.destroy();
  return lines.join("\n");
}
