import { readFileSync } from "node:fs";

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

const go = (page, name) => page.getByRole("navigation").getByRole("link", { name, exact: true }).click();
const titles = (page) => page.getByRole("main").getByRole("listitem").getByRole("link");
const row = (page, title) => page.getByRole("listitem").filter({ hasText: title });
const importFile = (page, text) =>
  field(page, "Import").setInputFiles({ name: "runs.json", mimeType: "application/json", buffer: Buffer.from(text) });

async function downloaded(page, control) {
  const [download] = await Promise.all([page.waitForEvent("download"), control.click()]);
  return readFileSync(await download.path(), "utf8");
}

/** One finished run, and a newer one that waits at its review. */
async function twoRuns(page) {
  await research(page, QUESTIONS.oneFact);
  await go(page, "New");
  await ask(page, QUESTIONS.threeHops);
  await expect(reviewForm(page)).toBeVisible();
  await go(page, "History");
  await expect(titles(page)).toHaveText([QUESTIONS.threeHops, QUESTIONS.oneFact]);
}

test("runs can be searched, pinned, renamed, deleted and brought back", async ({ desk }) => {
  await twoRuns(desk);
  await screenshots(desk, "history");
  await expectAccessible(desk);
  await field(desk, "Search").fill("384,400 MOON");
  await expect(titles(desk)).toHaveText([QUESTIONS.oneFact]);
  await field(desk, "Search").fill("zorblat");
  await expect(desk.getByText("No run has all of those words")).toBeVisible();
  await field(desk, "Search").clear();

  await button(row(desk, QUESTIONS.oneFact), "Pin").click();
  await expect(titles(desk)).toHaveText([QUESTIONS.oneFact, QUESTIONS.threeHops]);
  await expect(button(desk, "Unpin")).toBeFocused();
  await button(row(desk, QUESTIONS.oneFact), "Rename").click();
  await expect(field(desk, "Name")).toBeFocused();
  await desk.keyboard.type("<b>Distance</b>");
  await desk.keyboard.press("Enter");
  await expect(titles(desk)).toHaveText(["<b>Distance</b>", QUESTIONS.threeHops]);

  await button(row(desk, "Distance"), "Delete").click();
  await expect(titles(desk)).toHaveText([QUESTIONS.threeHops]);
  await button(desk, "Undo").click();
  await expect(titles(desk)).toHaveCount(2);
  await button(row(desk, QUESTIONS.threeHops), "Delete").click();
  await expect(titles(desk)).toHaveCount(1);
  await desk.reload();
  await titles(desk).filter({ hasText: "Distance" }).click();
  await finishedReport(desk);
  await desk.goBack();
  await expect(titles(desk)).toHaveText(["<b>Distance</b>"]);
  await desk.goForward();
  await expect(await finishedReport(desk)).toContainText("384,400");
});

test("several runs work at once, and another tab's list follows them", async ({ desk, context, standIns }) => {
  const other = await context.newPage();
  await other.goto("./#/history");
  await expect(other.getByText("No runs yet")).toBeVisible();
  await standIns.hold(CALL);
  for (const question of [QUESTIONS.oneFact, QUESTIONS.threeHops]) {
    await ask(desk, question);
    await expect(desk).toHaveURL(/#\/run\//);
    await go(desk, "New");
  }
  await standIns.reached("held", CALL, 2);
  for (const tab of [desk, other]) await expect(row(tab, "Working")).toHaveCount(2);
  await standIns.release();
  for (const tab of [desk, other]) await expect(row(tab, "Waiting for you")).toHaveCount(2);
  await screenshots(desk, "returning");
});

test("another browser imports everything, once, and carries on", async ({ desk, standIns, otherBrowser }) => {
  await twoRuns(desk);
  const file = await downloaded(desk, button(desk, "Download everything"));
  const other = await otherBrowser();
  await other.goto("./#/history");
  const requests = (await standIns.requests()).length;
  await importFile(other, file.slice(0, 500));
  await expect(other.getByText("not a Footnote export")).toBeVisible();
  await importFile(other, `\ufeff${file}`);
  await expect(other.getByText("Imported 2 runs")).toBeVisible();
  await importFile(other, file);
  await expect(other.getByText("Skipped 2 runs")).toBeVisible();
  await row(other, "Waiting for you").getByRole("link").click();
  await expect(reviewForm(other)).toBeVisible();
  expect(await standIns.requests()).toHaveLength(requests);
  await approve(other);
  await expect(await finishedReport(other)).toContainText("1451");
});

test("a long history is shown a page at a time, and searched whole", async ({ desk }) => {
  await research(desk, QUESTIONS.oneFact);
  await go(desk, "History");
  const file = JSON.parse(await downloaded(desk, button(desk, "Download")));
  const runs = Array.from({ length: 40 }, (_, n) => ({ ...file.runs[0], id: `copy${n + 10}`, title: `Copy n${n}x` }));
  await importFile(desk, JSON.stringify({ ...file, runs }));
  await expect(desk.getByText("41 runs")).toBeVisible();
  await expect(titles(desk)).toHaveCount(30);
  await button(desk, "Show more").click();
  await expect(titles(desk)).toHaveCount(41);
  await field(desk, "Search").fill("n0x");
  await expect(titles(desk)).toHaveText(["Copy n0x"]);
});

test("an export that holds text from documents says so first", async ({ desk }) => {
  await desk.getByRole("checkbox", { name: "My documents" }).check();
  const buffer = Buffer.from("The safe is behind the painting.");
  await field(desk, "Add documents").setInputFiles({ name: "secret.txt", mimeType: "text/plain", buffer });
  await expect(desk.getByText(/Added/)).toBeVisible();
  await go(desk, "History");
  await button(desk, "Download everything").click();
  await expect(desk.getByRole("dialog")).toContainText("text from your own documents");
  await button(desk, "Cancel").click();
  await button(desk, "Download everything").click();
  expect(await downloaded(desk, button(desk, "Save it anyway"))).toContain("behind the painting");
});
