// Nothing that a person types is lost before they send or discard it.
import { ONE_FACT, box, configure, form, inspect, standing, unfold } from "./run-steps.js";
import { QUESTIONS, approve, ask, button, expect, field, finishedReport, report, research, reviewForm, schema, test } from "./support/index.js";

const unsent = (page) => page.getByRole("region", { name: "Typed and not sent" });

test("words in the box and an unsaved edit outlast other requests", async ({ desk }) => {
  await research(desk, ONE_FACT);
  await box(desk).fill("Half a thought");
  await unfold(desk, "Edit the text yourself");
  await field(desk, "Text, in Markdown").fill("My own words.");
  await button(desk, "Save and check").click();
  await expect(report(desk)).toContainText("My own words.");
  await field(desk, "Version").selectOption({ index: 0 });
  await field(desk, "Text, in Markdown").fill("My second try.");
  await button(desk, "Go on from this version").click();
  await expect(desk.getByRole("alert")).toContainText("Save the edit or discard it");
  await expect(field(desk, "Text, in Markdown")).toHaveValue("My second try.");
  await button(desk, "Discard the edit").click();
  await button(desk, "Go on from this version").click();
  await expect(field(desk, "Text, in Markdown")).toHaveValue(/384,400/);
  await expect(box(desk)).toHaveValue("Half a thought");
});

test("a note to the supervisor stays when a review opens, and a review's work when the tab closes", async ({ desk, standIns, context }) => {
  await standIns.hold(schema("notes"));
  await ask(desk, ONE_FACT);
  await field(desk, "A note to the supervisor").fill("Mind the");
  await standIns.release();
  await expect(reviewForm(desk)).toBeVisible();
  await desk.keyboard.type(" units");
  await field(desk, "Feedback").fill("Look for miles too");
  await desk.getByRole("checkbox", { name: "Keep note 1" }).uncheck();
  const [address, other] = [desk.url(), await context.newPage()];
  await desk.close();

  await other.goto(address);
  await expect(field(other, "Feedback")).toHaveValue("Look for miles too");
  await expect(other.getByRole("checkbox", { name: "Keep note 1" })).not.toBeChecked();
  await expect(field(other, "A note to the supervisor")).toHaveValue("Mind the units");
});

test("what an answer to a review leaves behind is shown until it is discarded", async ({ desk }) => {
  await configure(desk, { "The plan": true });
  await ask(desk, QUESTIONS.threeParts);
  const plan = form(desk, "Review plan");
  await button(plan, "Remove: line 1").dblclick();
  await expect(plan.locator(".plan-line")).toHaveCount(2);
  await field(plan, "Sub-question 1").fill("Do lakes have tides?");
  await field(plan, "Feedback").fill("Keep it brief");
  await button(plan, "Plan again").click();
  await expect(unsent(desk).locator("p")).toHaveText("Do lakes have tides?");
  await inspect(desk, "unsent");
  await button(desk, "Discard").click();

  await field(plan, "Sub-question 1").fill("What causes tides?");
  await button(plan, "Approve").click();
  await field(reviewForm(desk), "Feedback").fill("More on Fundy");
  await expect(unsent(desk)).toBeHidden();
  await unfold(desk, "end here");
  await button(desk, "End the run").click();
  await expect(standing(desk)).toContainText("You ended this run");
  await desk.reload();
  await expect(unsent(desk).locator("p")).toHaveText("More on Fundy");
});

test("the browser asks before leaving a report that no store would take, and only then", async ({ desk }) => {
  const asked = [];
  desk.on("dialog", (dialog) => {
    asked.push(dialog.type());
    return dialog.dismiss();
  });
  await ask(desk, ONE_FACT);
  await expect(reviewForm(desk)).toBeVisible();
  await desk.reload();
  await expect(reviewForm(desk)).toBeVisible();
  expect(asked).toEqual([]);

  await desk.evaluate(() => {
    const refuse = () => {
      throw new DOMException("No room", "QuotaExceededError");
    };
    Storage.prototype.setItem = refuse;
    Object.assign(IDBObjectStore.prototype, { add: refuse, put: refuse });
  });
  await approve(desk);
  await finishedReport(desk);
  await expect(desk.getByRole("alert")).toContainText("only in this tab");
  await desk.evaluate(() => void setTimeout(() => location.reload()));
  await expect.poll(() => asked).toEqual(["beforeunload"]);
  await expect(report(desk)).toContainText("384,400");
});
