// The real on-device models in Chromium.
import { inspect, standing, unfold } from "../browser/run-steps.js";
import { CALL, ask, button, expect, field, finishedReport, report, test } from "../browser/support/index.js";
import { REFERENCE, scoreInWorker } from "./engine.js";
import { filesOf, serveModel } from "./mirror.js";

const STOAT = `The stoat is a small hunter of the north.

== Habits ==
Its coat is brown in summer and white in winter. Traps for stoats are marked with a colour by the warden who set them.`;
const QUESTION = "What colour is a stoat?";

const card = (page) => report(page).locator("blockquote.answer");
const shelved = (page) => page.evaluate(async () => (await (await caches.open("footnote:models")).keys()).length);

async function openModel(page, model) {
  await button(page, "Settings").click();
  const group = page.getByRole("group", { name: `On-device ${model}` });
  await unfold(group, "Get it from somewhere else");
  return group;
}

test("the reader resumes its download, betters the answer on show, works offline and can be removed", async ({ page, context, standIns, guard }) => {
  const mirror = await serveModel("reader");
  guard.allow(mirror.url);
  await standIns.editPage("Stoat", STOAT);
  await page.goto("./");
  await ask(page, QUESTION);
  const first = (await finishedReport(page)).locator("[data-verdict]").first();
  await expect(first).toContainText("Traps");

  mirror.holdAfter = 30_000_000;
  const reader = await openModel(page, "reader");
  await field(reader, "Address of the reader’s files").fill(mirror.url);
  await reader.getByRole("button", { name: /^Download the reader/ }).click();
  await expect(reader).toContainText("33%");
  await inspect(page, "device-downloading");
  await button(reader, "Cancel the download").click();
  mirror.holdAfter = Infinity;
  await button(reader, "Resume the reader’s download").click();
  await expect(reader).toContainText("On this device, 91.6 MB");
  expect(mirror.ranges).toEqual([`bytes=${7 * 2 ** 22}-`]);
  mirror.close();
  await page.keyboard.press("Escape");

  await expect(card(page)).toContainText("brown in summer");
  await finishedReport(page);
  await inspect(page, "device-answer");

  await context.setOffline(true);
  await page.goto("./#/");
  await page.reload();
  await page.getByRole("checkbox", { name: "Wikipedia" }).uncheck();
  await page.getByRole("checkbox", { name: "Sample library" }).check();
  await ask(page, "How far away is the Moon?");
  await expect(field(page, "Version")).toContainText("Read on this device");
  await expect(card(page)).toContainText("384,400");

  await button(page, "Settings").click();
  await button(page, "Remove the reader").click();
  await expect.poll(() => shelved(page)).toBe(0);
});

test("the judge, from the person's own files, marks a pasted text with no provider and no tick", async ({ otherBrowser, standIns }, { outputDir }) => {
  // A profile on disk, since one in memory has too small a quota.
  const page = await otherBrowser(`${outputDir}/profile`);
  await page.goto("./#/check");
  const sentences = [
    "Lord Kelvin worked in physics and engineering.",
    "Thomson was born in Lisbon.",
    "Kelvin enjoyed the choir of the University of Glasgow.",
    // True, but the passages say only "British", and this judge is not trusted with a name that they lack.
    "Lord Kelvin was a physicist from Britain.",
  ];
  await field(page, "Text to check").fill(sentences.join(" "));
  await button(page, "Start checking").click();
  await finishedReport(page);
  await inspect(page, "device-judge-offer");

  const judge = await openModel(page, "judge");
  await field(judge, "Or choose the two files").setInputFiles(filesOf("judge"));
  await expect(judge).toContainText("On this device");
  await page.keyboard.press("Escape");
  const verdicts = () => report(page).locator("[data-verdict]").evaluateAll((all) => all.map((one) => one.dataset.verdict));
  await expect.poll(verdicts).toEqual(["Likely supported", "Likely contradicted", "Not sure", "Not sure"]);
  await expect(page.getByText("The name “Britain” is not in the passages.").filter({ visible: true }).first()).toBeVisible();
  await expect(standing(page)).toContainText("Finished");
  await expect(report(page).locator(".tick")).toHaveCount(0);
  await inspect(page, "device-judged");
  expect(await standIns.requests(CALL)).toEqual([]);

  await button(page, "Settings").click();
  await button(page, "Forget everything").click();
  await Promise.all([page.waitForEvent("load"), button(page, "Erase it all").click()]);
  expect(await shelved(page)).toBe(0);
});

for (const [model, rows] of Object.entries(REFERENCE)) {
  test(`the ${model}'s logits are those of PyTorch`, async ({ page, guard }) => {
    const mirror = await serveModel(model);
    guard.allow(mirror.url);
    await page.goto("./");
    const { logits } = await page.evaluate(scoreInWorker, { mirror: mirror.url, pairs: rows.map(({ pair }) => pair) });
    mirror.close();
    expect(logits).toEqual(rows.map((row) => row.logits.map((logit) => expect.closeTo(logit, 3))));
  });
}
