import {
  CALL,
  QUESTIONS,
  approve,
  ask,
  button,
  expect,
  expectAccessible,
  field,
  finishedReport,
  research,
  reviewForm,
  screenshots,
  test,
} from "./support/index.js";

const tick = (page, name) => page.getByRole("checkbox", { name, exact: true });

test("with a key in hand, three actions start a run that does not wait for the list of models", async ({ page, standIns }) => {
  await standIns.hold("/models");
  await page.goto("./");
  await field(page, "API key").fill("sk-or-v1-0123456789abcdef");
  await ask(page, QUESTIONS.oneFact);
  await expect(reviewForm(page)).toBeVisible();
  expect((await standIns.requests(CALL))[0].body).toContain('"model":"openai/gpt-4o-mini"');
});

test("with no key and no network, the sample library gives a report", async ({ page, context, site, guard }) => {
  await page.goto("./");
  await page.getByRole("button", { name: "Try the sample library" }).click();
  await context.setOffline(true);
  await page.keyboard.press("Enter");
  await approve(page);
  await expect(await finishedReport(page)).toContainText("tide");
  expect([...guard.hosts]).toEqual([new URL(site.url).host]);
});

test("what stands in the way of a run is named, and the question is kept", async ({ desk, standIns }) => {
  const expectRefusal = async (question, why) => {
    await ask(desk, question);
    await expect(desk.getByRole("alert")).toContainText(why);
    await expect(field(desk, "Question")).toHaveValue(question);
  };
  await expectRefusal("  ", "is empty");
  await expectRefusal("a".repeat(4001), "the limit is 4000");
  await tick(desk, "My wiki").uncheck();
  await expectRefusal(QUESTIONS.oneFact, "No source is ticked");
  await tick(desk, "The web").check();
  await expectRefusal(QUESTIONS.oneFact, "Tavily key");
  expect(await standIns.requests(CALL)).toEqual([]);
});

test("a half-typed question survives a reload, and is gone once it is asked", async ({ desk }) => {
  await field(desk, "Question").fill("How far is the Mo");
  await desk.reload();
  await expect(field(desk, "Question")).toHaveValue("How far is the Mo");
  await field(desk, "Question").fill(QUESTIONS.oneFact);
  await button(desk, "Start research").dblclick();
  await expect(reviewForm(desk)).toBeVisible();
  await desk.goBack();
  await expect(field(desk, "Question")).toHaveValue("");
  await expect(desk.getByRole("link", { name: QUESTIONS.oneFact })).toHaveCount(1);
});

test("Enter that confirms composed text starts nothing, and a plain Enter then does", async ({ desk }) => {
  const question = field(desk, "Question");
  await question.fill("潮の満ち引きは");
  for (const press of [{ isComposing: true, keyCode: 13 }, { isComposing: false, keyCode: 229 }]) {
    const untouched = await question.evaluate(
      (box, press) => box.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true, cancelable: true, ...press })),
      press,
    );
    expect(untouched).toBe(true);
  }
  await question.press("Shift+Enter");
  await desk.keyboard.insertText("なぜ起こるのですか");
  await question.press("Enter");
  await expect(desk).toHaveURL(/#\/run\//);
  await desk.getByRole("link", { name: "History" }).click();
  await expect(desk.getByRole("main").getByRole("link")).toHaveText(["潮の満ち引きは なぜ起こるのですか"]);
});

test("the estimate follows the depth, and is within a factor of two of a scripted run", async ({ desk, standIns }) => {
  const estimate = async () => Number((await desk.getByText(/about \$/).textContent()).match(/about \$([\d.]+)/)[1]);
  const standard = await estimate();
  await desk.getByRole("radio", { name: "Deep" }).check();
  await expect.poll(estimate).toBeGreaterThan(standard);
  await desk.getByRole("radio", { name: "Standard" }).check();

  await research(desk, QUESTIONS.threeParts);
  const costs = (await standIns.requests(CALL)).map(({ body, written }) => (body.length * 0.15 + written.length * 0.6) / 4e6);
  const ratio = standard / costs.reduce((sum, cost) => sum + cost);
  expect(ratio).toBeGreaterThan(0.5);
  expect(ratio).toBeLessThan(2);
});

test("a question that overlaps an old run is offered its notes", async ({ desk, standIns }) => {
  await research(desk, QUESTIONS.oneFact);
  await desk.getByRole("link", { name: "New", exact: true }).click();
  await field(desk, "Question").fill(QUESTIONS.oneFact.replace("?", ", and what causes the tides?"));
  await tick(desk, "Reuse its notes").check();
  const before = (await standIns.requests(CALL)).length;
  await button(desk, "Start research").click();
  await expect(reviewForm(desk)).toContainText("384,400");
  expect((await standIns.requests(CALL))[before].body).toContain("384,400");
});

test("a pasted text is checked", async ({ desk }) => {
  await desk.getByRole("link", { name: "Check my text" }).click();
  await field(desk, "Text to check").fill("The Moon is about 384,400 kilometres from the Earth.");
  await screenshots(desk, "check");
  await expectAccessible(desk);
  await button(desk, "Start checking").click();
  await expect(await finishedReport(desk)).toContainText("384,400");
});

test("the first screen and Settings are accessible", async ({ page }) => {
  await page.goto("./");
  await expect(field(page, "API key")).toBeVisible();
  await screenshots(page, "first");
  await expectAccessible(page);
  await button(page, "Settings").click();
  await button(page, "Ollama").click();
  await expect(field(page, "Search the list")).toBeVisible();
  await screenshots(page, "settings");
  await expectAccessible(page);
  await button(page, "Forget everything").click();
  await screenshots(page, "forget");
  await expectAccessible(page);
  await page.keyboard.press("Escape");
  await expect(button(page, "Forget everything")).toBeFocused();
});
