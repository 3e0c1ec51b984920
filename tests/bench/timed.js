/**
 * Milliseconds from the last input event of `act` until the end: a promise, or the first frame in which an element
 * that matches a selector holds `text`. The start is taken in the page, so the driver's wait to act is not counted.
 */
export async function timed(page, act, end, text = "") {
  await page.evaluate(() => {
    globalThis.noteInput ??= () => (globalThis.lastInput = Date.now());
    for (const type of ["click", "input", "change"]) addEventListener(type, globalThis.noteInput, true);
  });
  await act();
  const shown = ([selector, words]) =>
    [...document.querySelectorAll(selector)].some((element) => element.textContent.includes(words)) && Date.now();
  const ending =
    typeof end === "string"
      ? page.waitForFunction(shown, [end, text], { timeout: 300_000 }).then((moment) => moment.jsonValue())
      : end.then(Date.now);
  return (await ending) - (await page.evaluate(() => globalThis.lastInput));
}

/** Milliseconds from the start of a reload until `selector` is on the page. */
export async function timeReload(page, selector) {
  await page.reload({ waitUntil: "commit" });
  const shown = await page.waitForFunction((wanted) => document.querySelector(wanted) && performance.now(), selector, { polling: 1 });
  return Math.round(await shown.jsonValue());
}
