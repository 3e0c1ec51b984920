// Reading a report: footnotes, marks, formulas, direction and the quiz.
import { WRITER } from "./run-steps.js";
import {
  QUESTIONS,
  approve,
  ask,
  button,
  expect,
  expectAccessible,
  finishedReport,
  report,
  research,
  schema,
  screenshots,
  test,
} from "./support/index.js";

const marker = (page) => button(report(page), "Footnote 1").first();
const card = (page) => page.getByRole("dialog", { name: "Footnote 1", exact: true });

test("a footnote opens by pointer and by keyboard, with its quote and a link to the passage", async ({ desk }) => {
  const article = await research(desk, QUESTIONS.threeParts);
  await expect(article.locator("header")).toContainText(/(\d+) of \1 supported/);
  const quote = await article.locator(".sources li blockquote").first().textContent();

  await marker(desk).hover();
  await expect(card(desk).locator("mark").first()).toContainText(quote);
  await expect(card(desk).getByRole("link", { name: "Open this passage" })).toHaveAttribute("href", /oldid=\d+#.*:~:text=/);
  await desk.mouse.move(0, 0);
  await expect(card(desk)).toBeHidden();

  await desk.getByRole("button", { name: "See the work" }).focus();
  await desk.keyboard.press("Tab");
  await expect(marker(desk)).toBeFocused();
  await expect(card(desk)).toBeVisible();
  await desk.keyboard.press("Enter");
  await expect(card(desk)).toBeFocused();
  await screenshots(desk, "footnote");
  await desk.keyboard.press("Escape");
  await expect(card(desk)).toBeHidden();
  await expect(marker(desk)).toBeFocused();
  await expectAccessible(desk);
});

test("footnotes stand in the margin of a wide screen and in a sheet on a phone", async ({ desk }) => {
  const article = await research(desk, QUESTIONS.oneFact);
  const margin = article.locator(".margin [data-footnote]");
  await expect(margin).toHaveCount(await article.locator(".sources ol > li").count());
  await expect(margin.first()).toBeVisible();

  await desk.setViewportSize({ width: 360, height: 740 });
  await expect(margin.first()).toBeHidden();
  await marker(desk).click();
  await expect(card(desk)).toBeFocused();
  const sheet = await card(desk).boundingBox();
  expect([sheet.x, sheet.width, Math.round(sheet.y + sheet.height)]).toEqual([0, 360, 740]);
  await expectAccessible(desk);
  await button(card(desk), "Close").click();
  await expect(card(desk)).toBeHidden();
});

test("an open footnote stays open while the text streams in and is checked", async ({ desk, standIns }) => {
  const say = "The Moon is about 384,400 km away [1]. It circles the Earth at that distance [1].";
  await standIns.rule(WRITER, { say, holdAfter: 50 });
  await standIns.rule(schema("fixes"), { say: '{"fixes":[]}' });
  await ask(desk, QUESTIONS.oneFact);
  await approve(desk);
  await marker(desk).click();
  await expect(report(desk)).toHaveAttribute("aria-busy", "true");
  await expect(card(desk)).toBeFocused();

  await standIns.release();
  await finishedReport(desk);
  await expect(card(desk)).toBeVisible();
  await expect(marker(desk)).toHaveAttribute("aria-expanded", "true");
  await expect(report(desk).getByText("384,400 km away")).toHaveCount(1);
});

test("doubt is put in words, formulas are typeset, and a model's markup stays text", async ({ desk, standIns }) => {
  const say = String.raw`The Moon is 999,999 km away [1][77]. Add \(a_1 + b_1\) <img src="https://intruder.example/a"> [here](https://intruder.example/b).

$$\frac{x}{2}$$`;
  await standIns.rule(WRITER, { say });
  await standIns.rule(schema("fixes"), { say: '{"fixes":[]}' });
  const article = await research(desk, QUESTIONS.oneFact);

  await expect(article.locator("header")).toContainText(/needs? a look/);
  await expect(article.locator(".claim").first().getByRole("img")).toHaveAccessibleDescription(/⚠ \w+.*: \w+/);
  await expect(article.locator("math msub")).toHaveCount(2);
  await expect(article.locator('math[display="block"] mfrac')).toBeVisible();
  await expect(article).toContainText('<img src="https://intruder.example/a"> here.');
  await expect(article.locator('img, [href*="intruder"]')).toHaveCount(0);
  await expectAccessible(desk);
});

test("a quotation of two sentences reads as one, with its footnote after it", async ({ desk, standIns }) => {
  const quotation = "“The Moon is the only natural satellite of the Earth. It orbits the Earth at an average distance of 384,400 kilometres”";
  await standIns.rule(WRITER, { say: `We read: ${quotation} [1].` });
  await standIns.rule(schema("fixes"), { say: '{"fixes":[]}' });
  const article = await research(desk, QUESTIONS.oneFact);

  await expect(article.locator(".claim")).toHaveCount(1);
  expect(await article.locator(".claim").textContent()).toContain(`We read: ${quotation}`);
  await screenshots(desk, "quotation");
});

test("a report in Arabic runs from right to left", async ({ desk }) => {
  const article = await research(desk, "ما سبب المد والجزر؟");
  await expect(article).toHaveAttribute("lang", "ar");
  await expect(article.locator(".block p").first()).toHaveCSS("direction", "rtl");
  await expect(article.getByRole("heading", { name: "المصادر" })).toBeVisible();
  await screenshots(desk, "arabic");
  await expectAccessible(desk);
});

test("a quiz marks each answer, cites it, and downloads as flash cards", async ({ desk }) => {
  await research(desk, QUESTIONS.threeParts);
  await button(desk, "Study notes and quiz").click();
  const quiz = desk.getByRole("region", { name: "Quiz" });
  const [first, second] = [quiz.getByRole("group").nth(0), quiz.getByRole("group").nth(1)];

  await button(first, "bicycle").click();
  await expect(first).toContainText("Not quite");
  await second.getByRole("button").filter({ hasNotText: /marmalade|bicycle|trombone/ }).click();
  await expect(quiz).toContainText(/2 of \d answered, 1 right/);
  await button(first, "Footnote 1").click();
  await expect(card(desk).locator("mark").first()).not.toBeEmpty();
  await desk.keyboard.press("Escape");
  await expectAccessible(desk);

  const download = desk.waitForEvent("download");
  await button(quiz, "Download flash cards").click();
  expect((await download).suggestedFilename()).toMatch(/^what-causes-the-tides.*\.anki\.txt$/);
  await button(quiz, "Start again").click();
  await expect(quiz).toContainText(/0 of \d answered/);
});

test("many footnotes leave no hole in the text, and a table breaks no word", async ({ desk, standIns }) => {
  const say = `Tides rise [1][2][3][4][5][6].

| Point | Domestication | Characteristics | Responsibilities | Classification |
|---|---|---|---|---|
| Tides | Twice daily | Gravitational | Astronomical | Semidiurnal [1] |`;
  await standIns.rule(WRITER, { say });
  await standIns.hold(schema("verdicts"));
  await ask(desk, QUESTIONS.threeParts);
  await approve(desk);
  const article = report(desk);
  await expect(article.locator("table").first()).toBeVisible();
  const height = (locator) => locator.first().evaluate((element) => element.offsetHeight);
  expect(await article.locator(".margin").first().locator("[data-footnote]").count()).toBeGreaterThan(2);
  expect(await height(article.locator(".block"))).toBe(await height(article.locator(".block > p")));

  await desk.setViewportSize({ width: 360, height: 740 });
  const lines = await article.getByRole("columnheader", { name: "Domestication" }).first().evaluate((header) => {
    const words = document.createRange();
    words.selectNodeContents(header);
    return words.getClientRects().length;
  });
  expect(lines).toBe(1);
});
