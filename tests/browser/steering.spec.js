// What the page tells a person who is steering a run, or has looked away from it.
import { book, choose, file } from "./fixtures/documents.js";
import { WRITER, standing, tick } from "./run-steps.js";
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
  schema,
  screenshots,
  test,
} from "./support/index.js";

test("a gate is announced on another screen and in the tab's title", async ({ desk, standIns }) => {
  await standIns.hold(schema("notes"));
  await ask(desk, QUESTIONS.oneFact);
  await standIns.reached("held");
  await desk.getByRole("link", { name: "History" }).click();
  await expect(desk.getByText("Working")).toBeVisible();
  await standIns.release();
  await expect(desk).toHaveTitle("● History · Footnote");
  await button(desk, "Open it").click();
  await expect(reviewForm(desk)).toBeVisible();
});

test("a request that waits for its next try says why, and leaves no trace of that once it is through", async ({ desk, standIns }) => {
  const refusal = { status: 429, headers: { "Retry-After": "2" }, body: { error: { message: "Slow down" } } };
  await standIns.rule(CALL, { times: 1, ...refusal });
  await ask(desk, QUESTIONS.oneFact);
  await expect(desk.getByText("will be sent again")).toContainText("Slow down");
  await screenshots(desk, "retrying");
  await expect(reviewForm(desk)).toBeVisible();
  await expect(desk.getByText("will be sent again")).toBeHidden();
});

test("an earlier version can be made the one that changes start from", async ({ desk }) => {
  const first = await (await research(desk, QUESTIONS.threeParts)).innerText();
  await button(desk, "Shorter").click();
  await field(desk, "Version").selectOption({ index: 0 });
  await expect(standing(desk)).toHaveText("Finished");
  await screenshots(desk, "earlier-version");
  await expectAccessible(desk);
  await button(desk, "Go on from this version").click();
  await expect(field(desk, "Version").locator(":checked")).toHaveText("3. Version 1 again");
  expect(await (await finishedReport(desk)).innerText()).toBe(first);
});

test("feedback that Approve would leave unsent is pointed out", async ({ desk }) => {
  await ask(desk, QUESTIONS.threeParts);
  await field(desk, "Feedback").fill("More on the Moon");
  await expect(reviewForm(desk)).toContainText("Approve goes on without this feedback");
  await screenshots(desk, "unsent-feedback");
});

test("Enter that confirms composed text sends nothing from any of a run's fields", async ({ desk, standIns }) => {
  async function compose(name) {
    await field(desk, name).fill("潮は");
    for (const press of [{ isComposing: true, keyCode: 13 }, { keyCode: 229 }]) {
      const pressed = (box, press) => box.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true, cancelable: true, ...press }));
      expect(await field(desk, name).evaluate(pressed, press)).toBe(true);
    }
    await expect(field(desk, name)).toHaveValue("潮は");
  }
  await standIns.hold(WRITER);
  await ask(desk, QUESTIONS.oneFact);
  await approve(desk);
  await compose("A note to the supervisor");
  await standIns.release();
  await finishedReport(desk);
  await compose("Ask, or say what to change");
  expect(JSON.stringify(await standIns.requests(CALL))).not.toContain("潮は");
});

test("a run waits for a document that is still being added, and its export says that it is private", async ({ desk }) => {
  await tick(desk, "My documents").check();
  await tick(desk, "My wiki").uncheck();
  await field(desk, "Question").fill("How long is the harbour wall?");
  await choose(desk, [file("book.pdf", book(40)), file("wall.txt", "The harbour wall is 412 metres long.")]);
  await button(desk, "Start research").click();
  await approve(desk, { timeout: 30_000 });
  await expect(await finishedReport(desk)).toContainText("412 metres");
  await button(desk, "Export").click();
  await expect(desk.getByText("This quotes your own documents")).toBeVisible();
  await screenshots(desk, "private-export");
});

test("the library leads on to a question about its documents", async ({ desk }) => {
  await desk.getByRole("link", { name: "Library" }).click();
  await choose(desk, [file("wall.txt", "The harbour wall is 412 metres long.")]);
  await expect(button(desk, "Ask about your documents")).toBeVisible();
  await screenshots(desk, "library-added");
  await button(desk, "Ask about your documents").click();
  await expect(tick(desk, "My documents")).toBeChecked();
});
