import { CALL, QUESTIONS, button, expect, expectAccessible, field, research, reviewForm, screenshots, test } from "./support/index.js";
import { KEY } from "./support/leaks.js";

/** Opens the page with its WebAssembly held back. The function that it gives lets it through, and waits for the live page. */
async function openSlowly(page, site, address = "./") {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  site.beforeSending = (file) => file.includes(".wasm") && released;
  await page.goto(address, { waitUntil: "domcontentloaded" });
  return async () => {
    release();
    await expect(page.locator("#first-screen")).toHaveCount(0);
  };
}

test.describe("before the WebAssembly arrives", () => {
  test.use({ serviceWorkers: "block" });

  for (const width of [1280, 390]) {
    test(`the first screen is the one that follows it, ${width} pixels wide`, async ({ page, site }) => {
      await page.setViewportSize({ width, height: 900 });
      const arrive = await openSlowly(page, site);
      const look = async () => ({
        words: await page.locator(".ask > header, .composer > :not(.launch), .masthead").allInnerTexts(),
        ticked: await page.locator("label:has(:checked)").allInnerTexts(),
        boxes: [await field(page, "Question").boundingBox(), await field(page, "API key").boundingBox()],
      });
      const early = await look();
      await arrive();
      expect(await look()).toEqual(early);
      expect(site.served.filter((file) => file.includes(".wasm"))).toHaveLength(1);
    });
  }

  test("a key, a question and Start are all kept", async ({ page, site, standIns }) => {
    const arrive = await openSlowly(page, site);
    await field(page, "API key").fill(KEY);
    await field(page, "Question").fill(QUESTIONS.oneFact);
    await page.keyboard.press("Enter");
    await expect(page.getByRole("status")).toContainText("starts as soon as");
    await screenshots(page, "loading");
    await expectAccessible(page);
    await arrive();
    await expect(reviewForm(page)).toContainText("384,400");
    const [{ request, headers }] = await standIns.requests(CALL);
    expect(request).toContain("openrouter.ai");
    expect(JSON.stringify(headers)).toContain(KEY);
  });

  test("typing goes on where it was, and an edit takes Start back", async ({ page, site }) => {
    const arrive = await openSlowly(page, site);
    await field(page, "API key").fill(KEY);
    await field(page, "Question").fill("How far");
    await button(page, "Start research").click();
    await field(page, "Question").fill("How far is Moon?");
    for (let step = 0; step < "Moon?".length; step++) await page.keyboard.press("ArrowLeft");
    await arrive();
    await page.keyboard.type("the ", { delay: 100 });
    await expect(field(page, "Question")).toHaveValue("How far is the Moon?");
    await expect(field(page, "API key")).toHaveValue(KEY);
    await expect(page).not.toHaveURL(/run/);
  });

  test("a Start that cannot work says why", async ({ page, site }) => {
    const arrive = await openSlowly(page, site);
    await field(page, "API key").fill(KEY);
    await button(page, "Start research").click();
    await arrive();
    await expect(page.getByRole("alert")).toContainText("is empty");
  });

  test("a word that is being composed is not cut short", async ({ page, site }) => {
    const arrive = await openSlowly(page, site);
    await field(page, "Question").focus();
    const devtools = await page.context().newCDPSession(page);
    await devtools.send("Input.imeSetComposition", { text: "しお", selectionStart: 2, selectionEnd: 2 });
    const arrived = arrive();
    await expect(page.locator("main")).toHaveCount(2);
    await devtools.send("Input.insertText", { text: "潮" });
    await arrived;
    await expect(field(page, "Question")).toHaveValue("潮");
  });

  test("a person with settings of their own is shown no defaults, and no field for another service's key", async ({ desk, site }) => {
    await desk.goto("about:blank");
    await openSlowly(desk, site);
    await expect(field(desk, "Question")).toBeVisible();
    await expect(field(desk, "API key")).toBeHidden();
    await expect(desk.getByRole("radio")).toHaveCount(0);
  });

  test("another screen's address shows no question box", async ({ page, site }) => {
    const arrive = await openSlowly(page, site, "./#/history");
    await expect(page.getByText("Opening Footnote")).toBeVisible();
    await expect(field(page, "Question")).toBeHidden();
    await arrive();
    await expect(page.getByRole("heading", { name: "History" })).toBeVisible();
  });

  test("if it never does the page says so, and the question outlives a reload", async ({ page, site, guard }) => {
    await page.route("**/*.wasm*", (route) => route.abort());
    await page.goto(site.url);
    await expect(page.getByRole("alert")).toContainText("could not load");
    await field(page, "Question").fill(QUESTIONS.oneFact);
    await expect.poll(() => guard.take(/Failed to fetch/)).toHaveLength(1);
    await page.unrouteAll();
    await page.reload();
    await expect(button(page, "Settings")).toBeEnabled();
    await expect(field(page, "Question")).toHaveValue(QUESTIONS.oneFact);
  });
});

test("past runs are listed even if only IndexedDB has them", async ({ desk }) => {
  await research(desk, QUESTIONS.oneFact);
  await desk.evaluate(() => localStorage.clear());
  await desk.goto("./");
  await expect(desk.getByRole("link", { name: QUESTIONS.oneFact })).toBeVisible();
});
