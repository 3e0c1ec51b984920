// Talking about a report in the one box.
import { ONE_FACT, WRITER, box, inspect, say, standing, tick } from "./run-steps.js";
import { CALL, QUESTIONS, approve, ask, button, expect, field, finishedReport, report, research, reviewForm, schema, test } from "./support/index.js";

const turns = (page) => page.getByRole("region", { name: "Conversation" }).locator(".turn");
const answer = (page) => page.getByRole("article", { name: "Answer" });
const sentences = (article) => article.locator(".claim > .words");

test("a request for more reads, passes the review, and grows the same report", async ({ desk, standIns }) => {
  const before = await sentences(await research(desk, ONE_FACT)).allInnerTexts();
  const address = desk.url();
  await expect(box(desk)).toBeInViewport();
  await standIns.hold(WRITER);
  await say(desk, "Add the Bay of Fundy");
  await expect(reviewForm(desk).getByRole("heading", { level: 2 })).toBeFocused();
  await expect(reviewForm(desk)).toContainText("Fundy");
  await approve(desk);
  await standIns.reached("held", WRITER);
  await expect(sentences(report(desk))).toHaveText(before);
  await expect(desk.locator(".dock")).toContainText(/Writing · .* new notes?/);
  await inspect(desk, "request-in-hand");

  await standIns.release();
  await expect(turns(desk).locator("ins").first()).toBeInViewport();
  await expect(await finishedReport(desk)).toContainText("Fundy");
  expect(await sentences(report(desk)).allInnerTexts()).toEqual(expect.arrayContaining(before));
  expect(desk.url()).toBe(address);
  await inspect(desk, "revised");
});

test("a question is answered in the thread, which outlives a reload and can join the report", async ({ desk, standIns }) => {
  const before = await sentences(await research(desk, QUESTIONS.threeParts)).allInnerTexts();
  await standIns.rule(WRITER, { times: 1, say: "In a word, gravity does it [1]." });
  await standIns.rule(schema("fixes"), { say: '{"fixes":[]}' });
  await say(desk, "What causes them?");
  await expect(answer(desk)).toBeInViewport();
  await expect(box(desk)).toBeFocused();
  await expect(standing(desk)).toHaveText("Finished");
  await desk.reload();
  await expect(turns(desk)).toContainText(["What causes them?"]);
  await expect(sentences(report(desk))).toHaveText(before);
  await expect(field(desk, "Version")).toBeHidden();
  await answer(desk).locator(".marker").first().press("Enter");
  await expect(desk.getByRole("dialog").locator("mark").first()).toBeVisible();
  await desk.keyboard.press("Escape");
  await inspect(desk, "answered");

  await button(desk, "Add to the report").press("Enter");
  await expect(field(desk, "Version").locator("option")).toHaveText(["1. Report", "2. An answer added"]);
  await expect(await finishedReport(desk)).toContainText("In a word, gravity does it");
  await expect(turns(desk)).toContainText("In the report");
  await say(desk, "And why?");
  await standIns.reached("finished", [schema("request"), "And why?", "What causes them?"]);
});

test("a selected passage goes with the request, as whole sentences", async ({ desk, standIns }) => {
  const sentence = sentences(await research(desk, QUESTIONS.threeParts)).nth(1);
  const words = await sentence.innerText();
  const [line] = await sentence.evaluate((words) => [...words.getClientRects()].filter(({ width }) => width > 60).map((line) => line.toJSON()));
  await desk.mouse.move(line.x + 10, line.y + line.height / 2);
  await desk.mouse.down();
  await desk.mouse.move(line.x + 50, line.y + line.height / 2);
  await desk.mouse.up();
  const passage = desk.getByRole("group", { name: "Selected passage" });
  await expect(passage).toContainText(words.slice(0, 40));
  await inspect(desk, "passage");
  await say(desk, "Who says so?");
  await expect(turns(desk).locator(".said blockquote")).toHaveText(words);
  await standIns.reached("finished", [schema("request"), `Selected passage: ${words.slice(0, 20)}`]);
  await expect(passage).toBeHidden();

  await expect(desk.getByRole("article", { name: "Answer" })).toContainText("1 of 1 supported");
  await expect(standing(desk)).toHaveText("Finished");
  await sentence.selectText();
  await button(passage, "Shorten").click();
  await standIns.reached("finished", [WRITER, "Shorten this passage", "This is about the passage"]);
});

test("a request can be cancelled at work, when stopped, when it fails and at its review", async ({ desk, standIns }) => {
  const before = await sentences(await research(desk, ONE_FACT)).allInnerTexts();
  async function cancel() {
    await expect(sentences(report(desk))).toHaveText(before);
    await button(desk, "Cancel the request").click();
    await expect(standing(desk)).toHaveText("Finished");
    await expect(turns(desk).last()).toContainText("You cancelled this request.");
    await expect(sentences(await finishedReport(desk))).toHaveText(before);
  }
  await standIns.hold(WRITER, { holdAfter: 20 });
  await button(desk, "Shorter").click();
  await standIns.reached("held", WRITER);
  await box(desk).fill("And another thing");
  await box(desk).press("Enter");
  await expect(desk.getByRole("alert")).toContainText("cancel the one in hand");
  await cancel();
  await expect(box(desk)).toHaveValue("And another thing");

  await say(desk, "Make it plainer");
  await expect(standing(desk)).toHaveText("Writing");
  await button(desk, "Stop").click();
  await expect(standing(desk)).toHaveText("Stopped");
  await cancel();

  await standIns.release();
  await standIns.rule(CALL, { times: 1, status: 402, body: { error: { message: "No credit" } } });
  await say(desk, "Make it warmer");
  await expect(standing(desk)).toHaveText("Paused");
  await inspect(desk, "request-paused");
  await cancel();

  await say(desk, "Add the Bay of Fundy");
  await expect(reviewForm(desk)).toBeVisible();
  await cancel();
  await expect(field(desk, "Version")).toBeHidden();
});

test("a refusal is told in the thread, and the report stays", async ({ desk, standIns }) => {
  await research(desk, ONE_FACT);
  await standIns.rule(WRITER, { say: "I am sorry, but I cannot help." });
  await say(desk, "Make it rhyme");
  await expect(desk.getByText("I am sorry, but I cannot help.")).toBeInViewport();
  await expect(await finishedReport(desk)).toContainText("384,400");
});

test("with quotes only, the box follows up in a new run", async ({ desk }) => {
  await tick(desk, "Quotes only").check();
  await research(desk, ONE_FACT);
  await field(desk, "Follow up").fill("Where is the Bay of Fundy?");
  await desk.keyboard.press("Enter");
  await expect(desk.getByRole("heading", { level: 1 })).toHaveText("Where is the Bay of Fundy?");
  await expect(desk.getByRole("link", { name: ONE_FACT })).toBeVisible();
});

test("notes are on show as they arrive", async ({ desk, standIns }) => {
  await standIns.hold(schema("notes"), { skip: 1 });
  await ask(desk, QUESTIONS.threeParts);
  await expect(desk.locator(".findings details li").first()).toBeVisible();
  await expect(desk.locator(".findings")).toContainText(/Read .*Tid/);
  await inspect(desk, "findings");
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 740 }, hasTouch: true, isMobile: true });

  test("the answer comes first, and the box and the markers suit a finger", async ({ desk }) => {
    const first = sentences(await research(desk, ONE_FACT)).first();
    await desk.evaluate(() => scrollTo(0, 0));
    expect((await first.boundingBox()).y).toBeLessThan(300);
    const marker = await report(desk).locator(".marker").first().boundingBox();
    expect(Math.min(marker.width, marker.height)).toBeGreaterThanOrEqual(24);

    await desk.setViewportSize({ width: 360, height: 740 });
    await expect(box(desk)).toBeInViewport({ ratio: 1 });
    await box(desk).tap();
    await desk.keyboard.type("How far is it?");
    await button(desk, "Send").tap();
    await expect(answer(desk)).toBeInViewport();
    await button(desk, "More").tap();
    await button(desk, "Shorter").tap();
    await button(desk, "Read version 2").tap();
    await expect(first).toBeInViewport();
  });
});
