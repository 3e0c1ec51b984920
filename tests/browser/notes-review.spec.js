// The review of many notes: grouped, folded, ticked by group, and corrected from the source's words.
import { WRITER, configure, form, inspect, say, unfold } from "./run-steps.js";
import { QUESTIONS, approve, ask, button, expect, field, finishedReport, research, reviewForm, schema, test } from "./support/index.js";

/** Has each researcher point at the first sentences that it is shown, under labels of our own. */
async function askWithLabels(page, standIns) {
  const notes = [1, 2, 3, 4].map((number) => `The tide, point ${number} [${number}]`);
  await standIns.rule(schema("notes"), { say: JSON.stringify({ notes, answer: "So it is.", gap: null }) });
  await ask(page, QUESTIONS.threeParts);
}

test("notes are ticked by section, with their quotes folded and the reading stated", async ({ desk, standIns }) => {
  await askWithLabels(desk, standIns);
  const review = reviewForm(desk);
  await expect(review).toContainText(/Read (all|about \d+%) of Tide \(\d+ of \d+ sentences\)/);
  await expect(review.locator("blockquote")).toHaveCount(0);
  const notes = review.getByRole("checkbox", { name: /^Keep note/ });
  const total = await notes.count();

  const group = review.locator(".note-group", { has: desk.getByRole("checkbox", { name: /^Keep all/ }) }).first();
  const [all, own] = [group.getByRole("checkbox").first(), group.getByRole("checkbox", { name: /^Keep note/ })];
  await all.uncheck();
  await expect(review).toContainText(`${total - (await own.count())} of ${total} notes kept`);
  await own.first().check();
  await expect(all).toHaveJSProperty("indeterminate", true);
  await inspect(desk, "notes-grouped");
  await all.press("Space");
  await expect(review).toContainText(`${total} of ${total} notes kept`);

  await review.getByRole("button", { name: /quotes? of note 1$/ }).click();
  await expect(review.locator("blockquote")).toHaveCount(1);
  await button(review, "Show in the source").click();
  const source = desk.getByRole("dialog", { name: "Source", exact: true });
  await expect(source.locator(".passage").first()).toBeInViewport();
  await desk.keyboard.press("Escape");
  await expect(button(review, "Show in the source")).toBeFocused();
  await button(review, "Unfold the quotes").click();
  await expect(review.locator("blockquote")).toHaveCount(total);
});

test("an edit starts from the source's words, and only a changed note becomes the person's", async ({ desk, standIns }) => {
  await askWithLabels(desk, standIns);
  await button(desk, "Edit note 1").click();
  const quotes = await reviewForm(desk).locator("blockquote p").allTextContents();
  expect(quotes).not.toEqual([]);
  await expect(field(desk, "Note 1")).toHaveValue(quotes.join(" "));
  await field(desk, "Note 1").fill("The tide rises 19 metres.");
  await button(desk, "Edit note 2").click();
  await inspect(desk, "notes-edited");
  await approve(desk);
  await finishedReport(desk);
  const prompts = (await standIns.requests(WRITER)).map((call) => call.body);
  const told = prompts.find((prompt) => prompt.includes("The tide rises 19 metres."));
  expect(told.match(/\(the person's/g)).toHaveLength(1);
});

test("after a request on a report, the new notes come first and the others are folded", async ({ desk }) => {
  await research(desk, QUESTIONS.oneFact);
  await say(desk, "Add the Bay of Fundy");
  const parts = reviewForm(desk).getByRole("heading", { level: 3 });
  await expect(parts).toHaveText([/Fundy/]);
  await unfold(desk, "Notes from before this request");
  await expect(parts).toHaveText([/Fundy/, /distance/]);
});

test("the plan says which sections each line will read, until the line is changed", async ({ desk }) => {
  await configure(desk, { "The plan": true });
  await ask(desk, QUESTIONS.threeParts);
  const lines = form(desk, "Review plan").locator(".plan-line");
  await expect(lines.first()).toContainText(/Reads .+: \D/);
  await inspect(desk, "plan-reading");
  await field(desk, "Sub-question 1").fill("Who named the tides?");
  await expect(lines.first()).not.toContainText("Reads");
  await button(desk, "Remove: line 1").dblclick();
  await expect(lines).toHaveCount(2);
});
