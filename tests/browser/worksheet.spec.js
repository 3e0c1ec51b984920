// Working through the claims of a pasted text or a report.
import { readFile } from "node:fs/promises";

import { WRITER, inspect } from "./run-steps.js";
import { QUESTIONS, button, expect, field, finishedReport, report, research, schema, test } from "./support/index.js";

const TEXT = `
The Moon is about 384,400 km from the Earth.  The *University of Glasgow* was founded
in 1873. Is that not old?

The Moon is never the only natural satellite of the Earth. Purple giraffes juggle on Glasgow rooftops.
`;

const sheet = (page) => page.getByRole("region", { name: "Worksheet" });
const rows = (page) => sheet(page).locator(".claim-row");
const opened = (page) => sheet(page).locator(".opened");
const sentences = (page) => report(page).locator("[data-verdict]");

async function check(page, text, options) {
  await page.goto("./#/check");
  await field(page, "Text to check").fill(text);
  await button(page, "Start checking").click();
  return finishedReport(page, options);
}

async function exported(page, choice) {
  await button(page, "Export").click();
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, choice).click()]);
  return readFile(await download.path(), "utf8");
}

test("a pasted text opens with a row for each claim, and its prose is whole", async ({ desk }) => {
  const article = await check(desk, TEXT);
  const verdicts = ["Supported", "Contradicted", "States no fact", "Contradicted", "Not found in the source"];
  await expect(rows(desk).locator(".badge")).toHaveText(verdicts);
  expect(await sentences(desk).evaluateAll((all) => all.map((one) => one.dataset.verdict))).toEqual(verdicts);

  await expect(rows(desk).nth(1)).toHaveAttribute("aria-expanded", "true");
  await expect(rows(desk).nth(1).locator("ins")).toHaveText("1451");
  await expect(opened(desk).locator("mark")).toContainText("1451");
  await expect(opened(desk)).toContainText("Judged by stand-in");
  await expect(article.locator("[aria-current]")).toContainText("1873");

  expect(await article.locator(".block").first().innerText()).not.toMatch(/Contradicted|source says/);
  const shapes = new Set();
  for (const place of [0, 1, 4]) {
    const sign = sentences(desk).nth(place).getByRole("img");
    await expect(sign).toHaveAccessibleName(verdicts[place]);
    shapes.add(await sign.evaluate((sign) => sign.ownerDocument.defaultView.getComputedStyle(sign, "::before").content));
  }
  expect(shapes.size).toBe(3);
  await inspect(desk, "worksheet");

  await field(desk, "Show").selectOption({ label: "Contradicted (2)" });
  await expect(rows(desk)).toHaveText([/1873/, /never/]);
  await sentences(desk).first().locator(".words").click();
  await expect(rows(desk).first()).toBeFocused();
  await expect(opened(desk).locator("mark")).toContainText("384,400");
});

test("the keyboard alone rejects, signs off and accepts, and the run remembers it", async ({ desk }) => {
  await check(desk, TEXT);
  await field(desk, "Show").focus();
  await desk.keyboard.press("Tab");
  await expect(button(desk, "Accept 2 corrections")).toBeFocused();
  await desk.keyboard.press("Tab");
  await expect(rows(desk).nth(1)).toBeFocused();
  for (const [key, place] of [["End", 4], ["Home", 0], ["ArrowDown", 1], ["n", 3]]) {
    await desk.keyboard.press(key);
    await expect(rows(desk).nth(place)).toBeFocused();
  }
  await desk.keyboard.press("r");
  await desk.keyboard.press("s");
  const marks = ["Contradicted", "Signed off by you", "Correction rejected"];
  await expect(rows(desk).nth(3).locator(".badge")).toHaveText(marks);
  await expect(button(desk, "Accept")).toBeHidden();

  for (const key of ["k", "k", "a"]) await desk.keyboard.press(key);
  await expect(sentences(desk).nth(1)).toHaveAttribute("data-verdict", "Supported");
  await finishedReport(desk);
  await expect(rows(desk).nth(1)).toBeFocused();

  await desk.reload();
  await expect(await finishedReport(desk)).toContainText("1 signed off by you");
  await expect(rows(desk).nth(3).locator(".badge")).toHaveText(marks);
  expect(await exported(desk, "Corrected text")).toBe(TEXT.replace("1873", "1451"));
  expect(await exported(desk, "Worksheet (CSV)")).toMatch(/^"4","The Moon is never[^"]+","Contradicted",.+"Yes"/m);
});

test("a correction is accepted while a sign-off is still being saved", async ({ desk }) => {
  await check(desk, TEXT);
  // In one task, so that no write can end between the keys.
  await sheet(desk).getByRole("list", { name: "Claims" }).evaluate((list) => {
    const { KeyboardEvent } = list.ownerDocument.defaultView;
    for (const key of ["n", "s", "k", "k", "a"]) list.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  });
  await expect(sentences(desk).nth(1)).toHaveAttribute("data-verdict", "Supported");
  await expect(await finishedReport(desk)).toContainText("1 signed off by you");
});

test("at 360 px, all corrections are accepted at once and a claim is looked at again", async ({ desk, standIns }) => {
  await desk.setViewportSize({ width: 360, height: 740 });
  await check(desk, TEXT);
  await button(desk, "Accept 2 corrections").click();
  await expect(report(desk)).toContainText("3 of 4 supported");
  await finishedReport(desk);

  await sentences(desk).first().locator(".words").click();
  await expect(rows(desk).first()).toBeInViewport();
  await standIns.hold(schema("verdicts"));
  await button(desk, "Look again").click();
  await standIns.reached("held", schema("verdicts"));
  await expect(button(desk, "Look again")).toBeDisabled();
  await desk.keyboard.press("l");
  await expect(desk.getByText("The run has other work in hand.").first()).toBeVisible();
  await standIns.release();
  await expect(rows(desk).first()).toContainText(/second source|sources disagree/);
  await button(desk, "Show in the text").click();
  await expect(sentences(desk).first()).toBeFocused();
  await expect(sentences(desk).first()).toBeInViewport();
});

test("a report's repair has a sign, which leads to the old sentence and undoes it", async ({ desk, standIns }) => {
  await standIns.rule(WRITER, { say: "The Moon is about 999,999 km from the Earth [1]." });
  const fixes = [{ n: 1, text: "The Moon is about 384,400 km from the Earth [1]." }];
  await standIns.rule(schema("fixes"), { say: JSON.stringify({ fixes }) });
  const article = await research(desk, QUESTIONS.oneFact);
  await expect(sheet(desk)).toBeHidden();
  await article.getByRole("img", { name: "Repaired" }).click();
  await expect(button(desk, "Worksheet")).toHaveAttribute("aria-pressed", "true");
  await expect(opened(desk)).toContainText(/Before its repair\s*The Moon is about 999,999 km/);
  await inspect(desk, "worksheet-repair");

  await button(desk, "Undo the repair").click();
  await expect(sentences(desk).first()).toHaveAttribute("data-verdict", "Contradicted");
  await expect(await finishedReport(desk)).toContainText("999,999");
  await expect(article.getByRole("img", { name: "Repaired" })).toHaveCount(0);
  await button(desk, "Worksheet").click();
  await expect(sheet(desk)).toBeHidden();
  await button(desk, "Export").click();
  await expect(button(desk, "Corrected text")).toBeHidden();
});

test("a text of 30,000 characters gets every row, a few at a time, and a key redraws only its own", async ({ desk }) => {
  test.slow();
  const paragraph = (index) => `${"The Moon is about 384,400 km from the Earth. ".repeat(4)}The Moon is about ${500 + index},111 km from the Earth.\n\n`;
  const text = Array.from({ length: 132 }, (_, index) => paragraph(index)).join("");
  expect(text.length).toBeGreaterThan(29_800);
  await check(desk, text, { timeout: 300_000 });
  await expect(rows(desk)).toHaveCount(660);
  await button(desk, "Worksheet").click();

  // The most nodes that the page added or changed without giving the browser a turn.
  const changes = await desk.locator(".worksheet").evaluateHandle((root) => {
    const seen = { most: 0 };
    const count = (records) => (seen.most = Math.max(seen.most, new Set(records.map(({ target }) => target)).size));
    new root.ownerDocument.defaultView.MutationObserver(count).observe(root, { subtree: true, childList: true, attributes: true });
    return seen;
  });
  const most = () => changes.evaluate((seen) => [seen.most, (seen.most = 0)][0]);
  await button(desk, "Worksheet").click();
  await expect(rows(desk)).toHaveCount(660);
  expect(await most()).toBeLessThan(100);

  await rows(desk).nth(4).focus();
  await desk.keyboard.press("End");
  await expect(rows(desk).last()).toBeFocused();
  await expect(rows(desk).last()).toBeInViewport();
  await expect(sentences(desk).last()).toBeInViewport();
  await desk.keyboard.press("s");
  await expect(rows(desk).last()).toContainText("Signed off by you");
  expect(await most()).toBeLessThan(30);
});
