// The source beside the report, and the list of sources.
import { add, file } from "./fixtures/documents.js";
import { configure, inspect, unfold } from "./run-steps.js";
import { QUESTIONS, WIKI, approve, ask, button, expect, field, finishedReport, report, research, reviewForm, test } from "./support/index.js";

const pane = (page) => page.getByRole("dialog", { name: "Source", exact: true });
const sentence = (page) => report(page).locator(".claim:has(.marker) .words").first();
const firstQuote = (page) => report(page).locator(".sources blockquote").first().textContent();
const marked = (page) => pane(page).locator("mark").first();

/** Empties the cache of pages, as time or a full disk would. */
async function dropPages(page) {
  await page.evaluate(async () => {
    const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const records = (await result(indexedDB.open("footnote"))).transaction("records", "readwrite").objectStore("records");
    await result(records.delete(IDBKeyRange.bound("cache/", "cache0")));
  });
  await page.reload();
}

/** Asks of one document of the person's, with no model. */
async function askOf(page, document, question) {
  await page.goto("./");
  await field(page, "Quotes only").check();
  await field(page, "My documents").check();
  await page.getByRole("checkbox", { name: /^(Wikipedia|My wiki)$/ }).uncheck();
  await add(page, [document]);
  await ask(page, question);
}

test("a click on a sentence opens its source beside the report, to search and to take a note from", async ({ desk, standIns }) => {
  const article = await research(desk, QUESTIONS.oneFact);
  const requests = (await standIns.requests(WIKI)).length;
  await sentence(desk).dblclick();
  await desk.waitForTimeout(500);
  await expect(pane(desk)).toBeHidden();

  await sentence(desk).click();
  await expect(marked(desk)).toHaveText(await firstQuote(desk));
  await expect(marked(desk)).toBeInViewport();
  await expect(pane(desk)).toContainText(/revision \d+.*As it stood on \d{4}-\d\d-\d\d/);
  const [text, beside] = [await article.boundingBox(), await pane(desk).boundingBox()];
  expect(text.x + text.width).toBeLessThanOrEqual(beside.x);
  expect(await standIns.requests(WIKI)).toHaveLength(requests);

  await field(desk, "Search the source").fill("zorblat");
  await expect(pane(desk).getByRole("search")).toContainText("No match");
  await field(desk, "Search the source").fill("MOON");
  const found = pane(desk).locator(".found");
  const first = await found.getAttribute("data-sentence");
  await desk.keyboard.press("Enter");
  await expect(found).not.toHaveAttribute("data-sentence", first);
  await expect(found).toBeInViewport();

  const chosen = pane(desk).locator("span[data-sentence]").last();
  const words = await chosen.textContent();
  await chosen.click();
  await expect(pane(desk)).toContainText("1 sentence selected");
  await inspect(desk, "source");
  await button(pane(desk), "Add as a note").click();
  await expect(pane(desk)).toContainText("Added as a note");
  await button(pane(desk), "Close").click();
  await finishedReport(desk);
  await desk.reload();
  await unfold(desk, "Edit the text yourself");
  await expect(desk.getByRole("list", { name: "Numbered notes" })).toContainText(words);
});

test("the keyboard reaches the source, selects in it, and comes back to its place", async ({ desk }) => {
  const article = await research(desk, QUESTIONS.threeParts);
  const [marker, next] = [article.locator(".marker").nth(0), article.locator(".marker").nth(1)];
  await marker.press("Enter");
  await button(desk, "Show in the source").focus();
  await desk.keyboard.press("Tab");
  await expect(next).toBeFocused();

  await marker.press("Enter");
  await button(desk, "Show in the source").press("Enter");
  await expect(pane(desk)).toBeFocused();
  await expect(marked(desk)).toBeInViewport();
  await pane(desk).getByRole("group", { name: "Text of the source" }).press("ArrowRight");
  await expect(marked(desk)).toBeFocused();
  await desk.keyboard.press("Enter");
  await desk.keyboard.press("ArrowRight");
  await expect(marked(desk)).not.toBeFocused();
  await desk.keyboard.press("Enter");
  await expect(pane(desk)).toContainText("2 sentences selected");
  await desk.keyboard.press("Escape");
  await expect(pane(desk)).toBeHidden();
  await expect(marker).toBeFocused();
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 360, height: 740 }, hasTouch: true });

  test("a tap opens the source as a sheet, and a footnote always opens at its top", async ({ desk }) => {
    const article = await research(desk, QUESTIONS.threeParts);
    await sentence(desk).tap({ position: { x: 5, y: 5 } });
    await expect(marked(desk)).toBeInViewport();
    expect(await pane(desk).evaluate((sheet) => [sheet.matches(":modal"), sheet.offsetWidth])).toEqual([true, 360]);
    await marked(desk).tap();
    await expect(pane(desk)).toContainText("1 sentence selected");
    await desk.goBack();
    await expect(pane(desk)).toBeHidden();

    await desk.setViewportSize({ width: 360, height: 400 });
    const card = desk.locator(".footnote-card").first();
    await article.locator(".marker").first().tap();
    await expect(card).toBeFocused();
    await card.evaluate((card) => card.scrollTo(0, card.scrollHeight));
    expect(await card.evaluate((card) => card.scrollTop)).toBeGreaterThan(0);
    await expect(button(card, "Close")).toBeInViewport();
    await button(article, "Footnote 2").first().dispatchEvent("click");
    await expect(card).toHaveJSProperty("scrollTop", 0);
  });
});

test("a page that is no longer stored is fetched at its revision, or else the stored passage is shown", async ({ desk, standIns }) => {
  await research(desk, QUESTIONS.oneFact);
  const quote = await firstQuote(desk);
  const title = await report(desk).locator(".works .origin a").first().textContent();
  const old = await (await fetch(`${new URL(WIKI, standIns.wiki)}?action=parse&page=${title}&prop=text|revid`)).text();
  await standIns.editPage(title, "It is made of cheese.");
  await dropPages(desk);

  await standIns.rule("oldid=", { times: 1, status: 200, body: '{"error":{"code":"nosuchrevid"}}' });
  await sentence(desk).click();
  await expect(pane(desk)).toContainText(/no longer has that revision.*as the run stored it/);
  await expect(marked(desk)).toContainText(quote);
  await inspect(desk, "source-lost");

  await standIns.rule(`oldid=${JSON.parse(old).parse.revid}`, { status: 200, body: old });
  await pane(desk).getByRole("button", { name: "Fetch it from" }).click();
  await expect(pane(desk).locator(".source-text mark").first()).toHaveText(quote);
  await expect(pane(desk)).not.toContainText(/cheese|as the run stored it/);
});

test("a wiki that Settings does not name is asked only on request", async ({ desk, standIns }) => {
  await research(desk, QUESTIONS.oneFact);
  await configure(desk, { "Wiki address": "" });
  await dropPages(desk);
  const requests = (await standIns.requests(WIKI)).length;
  await button(desk, "Read the source").first().click();
  await expect(pane(desk)).toContainText("does not hold the revision");
  expect(await standIns.requests(WIKI)).toHaveLength(requests);
  await pane(desk).getByRole("button", { name: "Fetch it from" }).click();
  await expect(pane(desk).locator(".cited").first()).toHaveText(await firstQuote(desk));
});

test("formulas are typeset in notes, footnotes, the list of sources and the source", async ({ page }) => {
  const lesson = `<h2>Roots</h2><p>The discriminant of a quadratic is <math alttext="b^2-4ac"></math> in every case.</p>
    <table><tr><th>Sign</th><th>Count</th></tr><tr><td>Positive</td><td>Two</td></tr><tr><td>Zero</td><td>One</td></tr></table>`;
  await askOf(page, file("lesson.html", lesson), "What is the discriminant of a quadratic?");
  await expect(reviewForm(page).locator("math msup").first()).toBeVisible();
  await approve(page);
  const article = await finishedReport(page);
  await expect(article).toContainText("This report rests on a single source.");
  await expect(article.locator(".sources math")).toBeHidden();
  await unfold(page, /^\d footnotes?$/);
  await expect(article.locator(".sources math")).toBeVisible();
  await button(article, "Footnote 1").click();
  await expect(page.locator(".footnote-card mark math")).toBeVisible();
  await button(page, "Show in the source").click();
  await expect(marked(page).locator("math")).toBeVisible();
  await expect(pane(page).getByRole("heading", { name: "Roots" })).toBeVisible();
  await expect(pane(page).getByRole("cell", { name: "Positive" })).toBeVisible();
  await expect(page.locator("main")).not.toContainText("\\(", { useInnerText: true });
  await inspect(page, "source-formula");
});

test("a long document is drawn around its passage, and searched whole", async ({ page }) => {
  const lines = Array.from({ length: 5000 }, (_, day) => `Day ${day} was calm.`);
  lines[4000] = "A walrus came into the harbour.";
  await askOf(page, file("log.txt", lines.join("\n\n")), "What came into the harbour?");
  await approve(page);
  await finishedReport(page);
  await report(page).locator(".words", { hasText: "walrus" }).click();
  await expect(pane(page).locator("mark", { hasText: "walrus" })).toBeInViewport();
  await expect(pane(page).locator("[data-sentence]")).toHaveCount(2000);
  await field(page, "Search the source").fill("day 7 was");
  await expect(pane(page).getByText("Day 7 was calm.")).toBeInViewport();
  await button(pane(page), "Show more (3,000 sentences after)").click();
  await expect(pane(page).getByText("Day 2000 was calm.")).toBeInViewport();
});
