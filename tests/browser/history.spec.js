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

test("a double click deletes one run, which waits by name in the bin and takes no work", async ({ desk }) => {
  await twoRuns(desk);
  const address = await titles(desk).first().getAttribute("href");
  await button(desk, "Delete").first().hover();
  for (const clickCount of [1, 2]) {
    await desk.mouse.down({ clickCount });
    await desk.mouse.up({ clickCount });
    await expect(titles(desk)).toHaveText([QUESTIONS.oneFact]);
  }
  await expect(desk.getByText(/^“When was the university.*” is in the bin/)).toBeVisible();
  await desk.goto(`./${address}`);
  await expect(desk.getByRole("heading", { level: 1 })).toHaveText("This run is in the bin");
  await button(desk, "Restore").click();
  await expect(reviewForm(desk)).toBeVisible();

  await go(desk, "History");
  for (const left of [2, 1]) {
    await expect(titles(desk)).toHaveCount(left);
    await button(desk, "Delete").first().click();
  }
  await button(desk, "Bin (2)").click();
  const bin = desk.getByRole("dialog", { name: "Bin" });
  await screenshots(desk, "bin");
  await expectAccessible(desk);
  await button(row(bin, QUESTIONS.oneFact), "Restore").click();
  await expect(bin.getByRole("listitem")).toHaveCount(1);
  await button(bin, "Erase for good").click();
  await expect(bin).toContainText("The bin is empty");
  await desk.goBack();
  await expect(bin).toBeHidden();
  await expect(titles(desk)).toHaveText([QUESTIONS.oneFact]);
});

test("Back closes Settings, and passes over Settings that were closed by hand", async ({ desk }) => {
  await go(desk, "History");
  await button(desk, "Settings").click();
  await desk.goBack();
  await expect(desk.getByRole("dialog")).toBeHidden();
  await expect(desk).toHaveURL(/#\/history$/);
  await button(desk, "Settings").click();
  await desk.keyboard.press("Escape");
  await expect(desk.getByRole("dialog")).toBeHidden();
  await desk.goBack();
  await expect(field(desk, "Question")).toBeVisible();
});

test.describe("behind UTC", () => {
  test.use({ timezoneId: "Pacific/Honolulu" });

  test("a name that is too long can be mended, and exports bear it and the local date", async ({ desk }) => {
    await desk.clock.setSystemTime(new Date("2031-03-02T03:00:00Z"));
    await research(desk, QUESTIONS.oneFact);
    await go(desk, "History");
    await button(desk, "Rename").click();
    await field(desk, "Name").fill("x".repeat(201));
    await desk.keyboard.press("Enter");
    await expect(desk.getByRole("alert")).toContainText("the limit is 200");
    await expect(field(desk, "Name")).toHaveValue("x".repeat(201));
    await field(desk, "Name").fill("Lunar homework");
    await desk.keyboard.press("Enter");
    await titles(desk).click();
    await expect(desk.getByRole("heading", { level: 1 })).toHaveText("Lunar homework");
    await expect(desk.locator(".behind")).toContainText("Mar 1, 2031");
    await button(desk, "Export").click();
    const markdown = await downloaded(desk, button(desk, "Markdown"));
    expect(markdown).toContain("# Lunar homework");
    expect(markdown).toContain("2031-03-01");
  });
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
  await expect(other.getByText("not a Footnote export")).toHaveText(/cut short\. Choose the JSON file/);
  await importFile(other, `\ufeff${file}`);
  await expect(other.getByText("Imported 2 runs")).toBeVisible();
  const offer = other.getByRole("region", { name: "Imported settings" });
  await expect(offer).toBeInViewport();
  await expectAccessible(other);
  await other.reload();
  await expect(offer).toContainText(standIns.endpoint);
  await button(offer, "Keep mine").click();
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

  await field(desk, "Search").fill('"average distance" copy');
  await button(desk, "Show more").click();
  await titles(desk).nth(35).click();
  await finishedReport(desk);
  await desk.goBack();
  await expect(field(desk, "Search")).toHaveValue('"average distance" copy');
  await expect(titles(desk).nth(35)).toBeInViewport();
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
