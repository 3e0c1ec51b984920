// Adding, searching and deleting the person's documents, through the real workers and IndexedDB.
import { Buffer } from "node:buffer";
import { readFile, readdir, truncate, writeFile } from "node:fs/promises";
import { join } from "node:path";

import {
  LOCKED,
  add,
  book,
  choose,
  documents,
  docx,
  file,
  japanese,
  latin,
  pdf,
  stored,
  xlsx,
  zip,
} from "./fixtures/documents.js";
import { button, expect, expectAccessible, field, screenshots, test } from "./support/index.js";

const notice = (page, name) => page.locator(".added p").filter({ hasText: `${name}:` });

/** Each stored sentence, after its place. */
async function sentences(page) {
  const pieces = (await stored(page))
    .filter(([key]) => key.startsWith("library/text/"))
    .map(([, json]) => JSON.parse(json));
  return pieces.flatMap(({ sections, sentences }) =>
    sentences.map(({ section, text }) => `${sections[section].heading}: ${text}`),
  );
}

test.beforeEach(({ page }) => page.goto("./#/library"));

test("each format is read with its places, kept, and found by its words", async ({ page, site, guard }) => {
  expect(site.served.join()).not.toMatch(/reader|pdf/);
  const columns =
    latin(["The granite wall shelters the", "harbour from the winds that"]) +
    latin(["blow out of the north in the", "first months of the year."], 320);
  await add(page, [
    file("wall.pdf", pdf([columns, japanese("潮は月の引力で起こる。")])),
    file("keeper.docx", docx("Duties", "The keeper trims the wick.")),
    file("stores.md", "# Stores\n\n- Forty fathoms of *rope*"),
    file("ملاحظات.txt", "المد والجزر ظاهرة طبيعية."),
    file("<b>saved.html", "<h2>Fees</h2><script>alert(1)</script><p>A berth costs &lt;i&gt;two shillings.</p>"),
    file("ships.csv", "Ship;Launched\nHeron;01/02/1950"),
    file("lamps.tsv", "Lamp\tWicks\nNorth\t3"),
    file(
      "ports.xlsx",
      xlsx([
        ["Port", "Depth"],
        ["Aldmere", 4.125],
      ]),
    ),
  ]);
  expect((await sentences(page)).sort()).toEqual([
    ": Row: 2; Lamp: North; Wicks: 3",
    ": Row: 2; Ship: Heron; Launched: 01/02/1950",
    ": المد والجزر ظاهرة طبيعية.",
    "Duties: The keeper trims the wick.",
    "Fees: A berth costs <i>two shillings.",
    "Page 1: The granite wall shelters the harbour from the winds that blow out of the north in the first months of the year.",
    "Page 2: 潮は月の引力で起こる。",
    "Ports: Row: 2; Port: Aldmere; Depth: 4.125",
    "Stores: Forty fathoms of rope",
  ]);
  await expect(notice(page, "ships.csv")).toContainText("01/02/1950 can be read in two ways");
  expect([...guard.hosts]).toEqual([new URL(site.url).host]);
  const keeper = documents(page).filter({ hasText: "keeper.docx" });
  await keeper.getByText("How it begins").click();
  await expect(keeper.locator("details p")).toHaveText(["Duties", "The keeper trims the wick."]);
  await screenshots(page, "library");
  await expectAccessible(page);

  await page.reload();
  await expect(documents(page)).toHaveCount(8);
  for (const [words, name] of [
    ["shilling", "<b>saved.html"],
    ["引力", "wall.pdf"],
    ["orts.x", "ports.xlsx"],
  ]) {
    await field(page, "Search your documents").fill(words);
    await expect(documents(page)).toContainText([name]);
    await expect(documents(page)).toHaveCount(1);
  }
});

test("each refused file gets its own cause, and the rest are still added", async ({ page }) => {
  const bomb = { "word/document.xml": Buffer.alloc(8 << 20) };
  const refused = [
    [file("scan.pdf", pdf(["0 0 100 100 re f"])), "probably scanned"],
    [file("locked.pdf", pdf([latin(["Secret"])], LOCKED)), "password"],
    [file("broken.pdf", "%PDF-1.4 and no more"), "damaged"],
    [file("broken.docx", "no archive"), "damaged"],
    [file("bomb.docx", zip(bomb, 4e9)), "limit of 250 MB"],
    [file("liar.xlsx", zip(bomb, 100)), "more than its stated size"],
    [file("slides.ppt", "slides"), "does not read this kind of file"],
    [file("empty.txt", ""), "empty"],
  ];
  await choose(page, [...refused.map(([content]) => content), file("good.pdf", pdf([latin(["The wall is long."])]))]);
  await expect(documents(page)).toContainText(["good.pdf"]);
  for (const [{ name }, cause] of refused) await expect(notice(page, name)).toContainText(cause);
  await screenshots(page, "library-refusals");
});

test("a file over the limit, or one too many, is refused unread", async ({ page, site }, testInfo) => {
  const large = testInfo.outputPath("large.txt");
  await writeFile(large, "");
  await truncate(large, (50 << 20) + 1);
  await choose(page, large);
  await expect(notice(page, "large.txt")).toContainText("limit of 50 MB");
  expect(site.served.join()).not.toContain("reader");

  await choose(
    page,
    Array.from({ length: 201 }, (_, number) => file(`${number}.txt`, `Berth ${number} is free.`)),
  );
  await expect(notice(page, "200.txt")).toContainText("limit of 200 documents", { timeout: 100_000 });
  await expect(page.getByText("200 documents of at most 200")).toBeVisible();
  await button(page, "Show more").click();
  await expect(documents(page)).toHaveCount(80);
});

test("a 300-page PDF shows its progress, can be cancelled, and goes on behind another screen", async ({ page }) => {
  const long = file("book.pdf", book(300));
  await choose(page, long);
  await page.evaluate(async () => {
    // From inside the page, so that the click cannot come after the last page however slow the test is.
    const progress = () => /page \d+ of 300/.test(document.querySelector(".adding")?.textContent);
    while (!progress()) await new Promise((resolve) => setTimeout(resolve));
    document.querySelector(".adding button").click();
  });
  await expect(page.getByText("Cancelled.")).toBeVisible();
  await expect.poll(() => page.workers().length).toBe(0);
  expect(await stored(page)).toEqual([]);

  await choose(page, long);
  await expect(page.getByRole("progressbar")).toBeVisible();
  await page.getByRole("link", { name: "History" }).click();
  await page.getByRole("link", { name: "Library" }).click();
  await expect(documents(page)).toContainText(["14,400 sentences"], { timeout: 100_000 });
});

test("files can be dropped, and text and cells pasted", async ({ page }) => {
  const send = (type, text, target = "body") =>
    page.locator(target).evaluate(
      (element, [type, text]) => {
        const data = new DataTransfer();
        if (type === "drop") data.items.add(new File([text], "dropped.txt"));
        else data.setData("text/plain", text);
        const options = { bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data };
        element.dispatchEvent(type === "drop" ? new DragEvent(type, options) : new ClipboardEvent(type, options));
      },
      [type, text],
    );
  await expect(page.getByText("No documents yet.")).toBeVisible();
  await send("drop", "The wall is long.");
  await expect(documents(page)).toHaveCount(1);
  await send("paste", "Meant for the search.", "input[type=search]");
  await send("paste", "Port\tShips\nAldmere\t3");
  await send("paste", "The lamp is lit.");
  await expect(documents(page)).toContainText([
    "Pasted “The lamp is lit.”.txt",
    /Pasted “Port Ships”.tsv.*1 table/,
    "dropped.txt",
  ]);
  await expect(documents(page)).toHaveCount(3);
  await send("paste", "The wall is long.");
  await expect(page.getByText("Already in your library, as dropped.txt.").first()).toBeVisible();
});

test("deleting asks first, leaves nothing behind, and shows in another tab", async ({ page, context }) => {
  const other = await context.newPage();
  await other.goto("./#/library");
  await expect(other.getByText("No documents yet.")).toBeVisible();
  await add(page, [file("wall.txt", "The wall is long.")]);
  await expect(documents(other)).toHaveCount(1);
  await page.bringToFront();
  await button(page, "Delete wall.txt").click();
  await screenshots(page, "library-delete");
  await expectAccessible(page);
  await button(page, "Keep it").click();
  await button(page, "Delete wall.txt").click();
  await button(page, "Delete").click();
  await expect(page.getByText("No documents yet.")).toBeFocused();
  await expect(documents(other)).toHaveCount(0);
  expect(await stored(page)).toEqual([]);
});

test.describe("with no service worker", () => {
  test.use({ serviceWorkers: "block" });

  test("a PDF is read with Safari's streams, asks for no font, and never reaches pdf.js's scripting", async ({ page, site }) => {
    const worker = await readFile(new URL("../../web/pdf-worker.js", import.meta.url), "utf8");
    const body = `delete ReadableStream.prototype[Symbol.asyncIterator];\n${worker}`;
    let served = false;
    await page.context().route("**/pdf-worker.js", (route) => ((served = true), route.fulfill({ contentType: "text/javascript", body })));
    const struck = `${latin(["The wall is not long."])}120.5 710 m 135 710 l S`;
    const script = "/OpenAction<</S/JavaScript/JS(while \\(true\\) {})>>";
    await add(page, [file("wall.pdf", pdf([struck]).replace("/Type/Catalog", `/Type/Catalog${script}`))]);
    expect(served).toBe(true);
    expect(await sentences(page)).toContain("Page 1: The wall is ~~not~~ long.");
    await expect(documents(page).first()).toContainText("some text is struck out");
    expect(site.served.join()).not.toMatch(/Liberation|Foxit|sandbox/);
    expect((await readdir(join(site.folder, "vendor/pdfjs"))).sort()).toEqual(["LICENSE", "cmaps", "pdf.min.mjs", "pdf.worker.min.mjs"]);
  });

  test("a reader that cannot be loaded is named, and the next try works", async ({ page, context }) => {
    await context.route("**/reader_bg.wasm", (route) => route.abort(), { times: 1 });
    const wall = file("wall.txt", "The wall is long.");
    await choose(page, wall);
    await expect(notice(page, "wall.txt")).toContainText("could not be loaded");
    await add(page, [wall]);
  });
});
