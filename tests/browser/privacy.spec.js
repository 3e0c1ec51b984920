import { readFileSync } from "node:fs";

import { KEY, stores } from "./support/leaks.js";
import { CALL, QUESTIONS, approve, ask, button, expect, field, finishedReport, research, setUp, test } from "./support/index.js";

const remember = (page) => page.getByRole("checkbox", { name: "Remember on this device" });

const placesOfKey = async (page) =>
  Object.entries(await stores(page)).flatMap(([place, text]) => (text.includes(KEY) ? [place] : []));

async function downloadEverything(page) {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Download everything").click()]);
  return download.path();
}

test("a planted key is found only in its store and its endpoint's header, even when echoed", async ({ page, standIns }) => {
  const logged = [];
  page.on("console", (message) => logged.push(message.text()));
  await page.goto("./");
  await setUp(page, { ...standIns, key: KEY });
  await standIns.rule(CALL, { times: 1, status: 401, body: { error: { code: 401, message: `Incorrect key: ${KEY}` } } });
  await ask(page, QUESTIONS.threeParts);
  await expect(page.getByText("Incorrect key").first()).toBeVisible();
  expect(await placesOfKey(page)).toEqual(["session"]);
  await button(page, "Resume").click();
  await approve(page);
  await finishedReport(page);
  expect(await placesOfKey(page)).toEqual(["session"]);

  await button(page, "Settings").click();
  await remember(page).check();
  expect(await placesOfKey(page)).toEqual(["local"]);
  const exported = readFileSync(await downloadEverything(page), "utf8");
  expect(exported).toContain("Incorrect key");
  expect(exported + logged.join()).not.toContain(KEY);
  await remember(page).uncheck();
  expect(await placesOfKey(page)).toEqual(["session"]);

  for (const { request, body, headers } of await standIns.requests()) {
    const { authorization, ...others } = headers;
    expect(JSON.stringify([request, body, others])).not.toContain(KEY);
    expect(authorization, request).toBe(request.includes("/v1/") ? `Bearer ${KEY}` : undefined);
  }
});

test("a new tab has the key only if it is remembered", async ({ page, context }) => {
  await page.goto("./");
  await field(page, "API key").fill(KEY);
  await page.reload();
  await expect(field(page, "Question")).toBeVisible();
  await expect(field(page, "API key")).toBeHidden();
  const other = await context.newPage();
  await other.goto("./");
  await expect(field(other, "API key")).toHaveValue("");
  await button(page, "Settings").click();
  await remember(page).check();
  await expect(field(other, "API key")).toBeHidden();
});

test("a key stays behind when the endpoint changes, and moves only when the person says so", async ({ page, standIns }) => {
  await page.goto("./");
  await button(page, "Settings").click();
  await field(page, "API key").fill(KEY);
  await field(page, "Endpoint").fill(standIns.endpoint);
  await expect(field(page, "API key")).toHaveValue("");
  await expect(page.getByText("Your key stays with https://openrouter.ai")).toBeVisible();
  await button(page, "Browse models").click();
  expect(JSON.stringify(await standIns.reached("finished", "/models"))).not.toContain(KEY);

  await page.getByRole("button", { name: "I meant it for" }).click();
  await expect(field(page, "API key")).toHaveValue(KEY);
  await button(page, "OpenRouter").click();
  await expect(field(page, "API key")).toHaveValue("");
});

test("a key does not follow a redirect", async ({ page, standIns }) => {
  await standIns.rule("/v1/models", { status: 307, headers: { Location: "/elsewhere" }, body: "" });
  await page.goto("./");
  await button(page, "Settings").click();
  await field(page, "Endpoint").fill(standIns.endpoint);
  await field(page, "API key").fill(KEY);
  await button(page, "Browse models").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toBeVisible();
  expect(await standIns.requests("/elsewhere")).toEqual([]);
});

test("an import changes no address until the person agrees, and brings no key along", async ({ desk, standIns, otherBrowser }) => {
  await button(desk, "Settings").click();
  const file = await downloadEverything(desk);
  const other = await otherBrowser();
  await other.goto("./");
  await button(other, "Settings").click();
  await field(other, "API key").fill(KEY);
  await field(other, "Import").setInputFiles(file);
  await expect(other.getByText(`send questions to ${standIns.endpoint}`)).toBeVisible();
  await expect(field(other, "Endpoint")).toHaveValue("https://openrouter.ai/api/v1");
  await button(other, "Use those addresses").click();
  await expect(field(other, "Endpoint")).toHaveValue(standIns.endpoint);
  await expect(field(other, "Model")).toHaveValue("stand-in");
  await expect(field(other, "API key")).toHaveValue("");
});

test("Forget everything empties every store in every tab, and leaves other apps alone", async ({ desk, context, site, standIns }) => {
  await desk.evaluate(() => localStorage.setItem("neighbour", "kept"));
  await research(desk, QUESTIONS.oneFact);
  const [working, unloaded] = [await context.newPage(), await context.newPage()];
  for (const tab of [desk, working, unloaded]) {
    await tab.goto("./");
    await setUp(tab, { key: KEY });
  }
  await unloaded.goto(`${site.url}icon.svg`);
  await standIns.hold(CALL);
  await ask(working, QUESTIONS.threeParts);
  await standIns.reached("held");

  await button(desk, "Settings").click();
  await button(desk, "Forget everything").click();
  await button(desk, "Erase it all").click();
  await standIns.reached("dropped");
  await expect(desk.getByRole("heading", { name: "Connect a model" })).toBeVisible();
  await unloaded.goto("./");
  for (const tab of [desk, working, unloaded]) {
    await expect(tab.getByRole("heading", { name: "Connect a model" })).toBeVisible();
    expect(await stores(tab)).toMatchObject({ local: '{"neighbour":"kept"}', session: "{}", durable: "[]" });
  }
});

test("with storage blocked, the page says so and still finishes a run", async ({ page, standIns }) => {
  await page.addInitScript(() => {
    for (const name of ["localStorage", "sessionStorage", "indexedDB"]) {
      Object.defineProperty(window, name, {
        get() {
          throw new DOMException("Access is denied.", "SecurityError");
        },
      });
    }
  });
  await page.goto("./");
  await setUp(page, { ...standIns, key: KEY });
  await expect(page.getByRole("alert")).toContainText("blocked for this site");
  await expect(await research(page, QUESTIONS.oneFact)).toContainText("384,400");
  expect((await standIns.requests(CALL))[0].headers.authorization).toBe(`Bearer ${KEY}`);
});
