// Runs that read only the person's documents.
import { add, docx, file, latin, pdf } from "./fixtures/documents.js";
import {
  button,
  expect,
  expectAccessible,
  field,
  finishedReport,
  report,
  research,
  screenshots,
  test,
} from "./support/index.js";

const WALL = "The harbour wall of Aldmere is 412 metres long.";
const FILES = [
  file("survey.pdf", pdf([latin(["This survey was made in the spring."]), latin([WALL])])),
  file("keeper.docx", docx("Duties", "The keeper trims the wick at dusk.")),
  file("ships.csv", "Ship,Tonnage\nHeron,120\nPetrel,340"),
];

async function useDocumentsOnly(page, files = FILES) {
  await field(page, "My documents").check();
  await page.getByRole("checkbox", { name: /^(Wikipedia|My wiki)$/ }).uncheck();
  await add(page, files);
}

test("with the network off, quotes come from the documents with their page, heading and row", async ({
  page,
  context,
  guard,
  site,
}) => {
  await page.goto("./");
  await field(page, "Quotes only").first().check();
  await useDocumentsOnly(page);
  await expect(page.getByText("3 documents in your library")).toBeVisible();
  await screenshots(page, "ask-documents");
  await expectAccessible(page);
  await context.setOffline(true);
  const cases = [
    ["How long is the harbour wall?", WALL, /survey\.pdf.*Page 2/s],
    ["When does the keeper trim the wick?", "at dusk", /keeper\.docx.*Duties/s],
    ["What is the tonnage of the Petrel?", "Tonnage: 340", /Row: 3.*ships\.csv/s],
  ];
  for (const [question, quote, place] of cases) {
    await expect(await research(page, question)).toContainText(quote);
    await expect(report(page)).toContainText(place);
    await page.getByRole("link", { name: "New", exact: true }).click();
  }
  expect([...guard.hosts]).toEqual([new URL(site.url).host]);
});

test("a deleted document stays quoted in a past run, unless the person removes its passages too", async ({ desk }) => {
  await useDocumentsOnly(desk, FILES.slice(0, 1));
  await expect(await research(desk, "How long is the harbour wall?")).toContainText("412 metres");
  const run = desk.url();
  const remove = async (fromRuns) => {
    await button(desk, "Delete survey.pdf").click();
    await field(desk, "Also remove its passages from past runs").setChecked(fromRuns);
    await button(desk, "Delete").click();
    await expect(desk.getByText(fromRuns ? "and its passages in 1 run." : "Deleted survey.pdf.").first()).toBeVisible();
    await desk.goto(run);
    await desk.reload();
    return finishedReport(desk);
  };
  await desk.goto("./#/library");
  await expect(await remove(false)).toContainText(WALL);
  await desk.goto("./#/library");
  await add(desk, FILES.slice(0, 1));
  await expect(await remove(true)).not.toContainText(WALL);
});
