// Deleting a document together with all that came from it.
import { add, file } from "./fixtures/documents.js";
import { button, expect, expectAccessible, field, finishedReport, research, screenshots, test } from "./support/index.js";
import { stores } from "./support/leaks.js";

const RARE = /zorvexa|quillfeather|brindlewick/i;
const PRIVATE = file("zorvexa.md", "# Quillfeather\n\nThe harbour wall at Brindlewick is 96 metres long.");
const OTHER = file("survey.txt", "The harbour wall of Aldmere is 412 metres long.");
const FROM_RUNS = "Also remove its passages from past runs";

async function researchWith(page, files) {
  await field(page, "My documents").check();
  await page.getByRole("checkbox", { name: /^(Wikipedia|My wiki)$/ }).uncheck();
  await add(page, files);
  await expect(await research(page, "How long is the harbour wall?")).toContainText("412 metres");
  return page.url();
}

async function expectNothingStored(page) {
  const stored = async () => {
    const { local, session, durable } = await stores(page);
    return local + session + durable;
  };
  await expect.poll(stored).not.toMatch(RARE);
}

test("the dialog says how much goes, and then nothing of the document is left in any tab", async ({ desk, context }) => {
  const run = await researchWith(desk, [PRIVATE, OTHER]);
  await desk.getByText("Edit the text yourself").click();
  await field(desk, "Text, in Markdown").fill("The wall at Brindlewick is short.");
  expect((await stores(desk)).session).toMatch(RARE);

  const library = await context.newPage();
  await library.goto(run.replace(/#.*/, "#/library"));
  await button(library, "Delete zorvexa.md").click();
  await field(library, FROM_RUNS).check();
  const dialog = library.getByRole("dialog");
  await expect(dialog).toContainText(/1 run had it in view.*1 version of a report \(\d+ words\), the words of \d+ model calls/s);
  await expect(field(library, "Keep the reports that do not cite it")).toHaveCount(0);
  await screenshots(library, "delete-document");
  await expectAccessible(library);
  const reloaded = desk.waitForEvent("load");
  await button(library, "Delete").click();
  await expect(library.getByText("and its passages in 1 run.").first()).toBeVisible();

  await reloaded;
  await expect(await finishedReport(desk)).toContainText("The harbour wall of Aldmere is 412 metres long.");
  await expect(desk.getByText("A document that this run had been shown was deleted").first()).toBeVisible();
  await expectNothingStored(desk);
  expect((await stores(desk)).page).not.toMatch(RARE);
});

test("a document that is already gone can be removed later, sparing a report that does not cite it", async ({ desk }) => {
  const ends = ["is 412 metres long", "is made of granite", "took long to build", "faces west", "has a lamp", "has steps"];
  const survey = file("survey.txt", ends.map((end) => `The harbour wall ${end}.`).join(" "));
  const run = await researchWith(desk, [file("zorvexa.txt", "Brindlewick owes Quillfeather money."), survey]);
  const written = await (await finishedReport(desk)).innerText();
  await desk.goto("./#/library");
  await button(desk, "Delete zorvexa.txt").click();
  await button(desk, "Delete").click();
  await desk.getByText("Deleted documents that past runs still hold").click();
  await button(desk, "Remove zorvexa.txt from past runs").click();
  const dialog = desk.getByRole("dialog");
  await expect(dialog).toContainText("1 version of a report");
  await field(desk, "Keep the reports that do not cite it").check();
  await expect(dialog).toContainText("goes: the words of");
  await screenshots(desk, "delete-later");
  await button(desk, "Delete").click();
  await expect(desk.getByText("There are none.")).toBeVisible();
  await expectNothingStored(desk);
  await desk.goto(run);
  await expect(await finishedReport(desk)).toHaveText(written, { useInnerText: true });
});
