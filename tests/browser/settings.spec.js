import { inspect } from "./run-steps.js";
import { CALL, QUESTIONS, ask, button, expect, field, research, setUp, test } from "./support/index.js";

const settings = (page) => page.getByRole("dialog", { name: "Settings" });
const openSettings = (page) => button(page, "Settings").click();
const tick = (page, name) => page.getByRole("checkbox", { name, exact: true });
const KEY = "sk-or-v1-0123456789abcdef";

test("each name of the contract finds one control, even as a part of a name", async ({ page }) => {
  await page.goto("./");
  for (const name of ["Question", "API key"]) await expect(page.getByLabel(name)).toHaveCount(1);
  await openSettings(page);
  await button(page, "OpenRouter").click();
  await expect(field(page, "Search the list")).toBeVisible();
  for (const name of ["Question", "API key", "Endpoint", "Model", "Wiki address"]) {
    await expect(page.getByLabel(name), name).toHaveCount(1);
  }
  for (const name of ["Settings", "Start research"]) await expect(page.getByRole("button", { name })).toHaveCount(1);
  await page.keyboard.press("Escape");
  await expect(button(page, "Settings")).toBeFocused();
});

test("settings save as they are typed, and two tabs keep each other's changes", async ({ page, context }) => {
  const other = await context.newPage();
  for (const tab of [page, other]) {
    await tab.goto("./");
    await openSettings(tab);
  }
  await field(page, "Spending cap").fill("$1,25");
  await field(other, "Token cap").fill("50 000");
  await tick(page, "The plan").check();
  await field(other, "Standing instructions").fill("Use metric units.\n\nBe brief.");
  await other.getByRole("radio", { name: "Dark" }).check();

  await expect(field(page, "Standing instructions")).toHaveValue("Use metric units.\nBe brief.");
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
  await page.reload();
  await openSettings(page);
  for (const [tab, cap] of [[page, "50,000"], [other, "50 000"]]) {
    await expect(field(tab, "Spending cap")).toHaveValue("1.25");
    await expect(field(tab, "Token cap")).toHaveValue(cap);
    await expect(tick(tab, "The plan")).toBeChecked();
  }
  await tick(page, "Hands-off").check();
  await expect(tick(other, "The research")).not.toBeChecked();
});

test("a field that cannot be read says why", async ({ page }) => {
  await page.goto("./");
  await openSettings(page);
  for (const [name, typed, why] of [
    ["API key", "sk-or-v1-abc…xyz", /Copy the whole key/],
    ["Endpoint", "ftp://example.com", /must start with http/],
    ["Wiki address", "not an address", /wiki/i],
    ["Concurrency", "0", /from 1 to 16/],
    ["Only these sites", "nasa", /such as nasa\.gov/],
  ]) {
    await field(page, name).fill(typed);
    await expect(field(page, name)).toHaveAttribute("aria-invalid", "true");
    await expect(field(page, name)).toHaveAccessibleDescription(why);
  }
});

test("a number that is mistyped leaves the old one, and no part of the new", async ({ page }) => {
  await page.goto("./");
  await openSettings(page);
  for (const [name, typed, kept] of [
    ["Spending cap", "50c", "0.5"],
    ["Spending cap", "10 cents", "0.5"],
    ["Spending cap", "5000", "0.5"],
    ["Branches", "10", ""],
    ["Token cap", "4000k", "400,000"],
  ]) {
    await field(page, name).selectText();
    await field(page, name).pressSequentially(typed);
    await expect(field(page, name)).toHaveAccessibleDescription(kept ? new RegExp(`It stays at ${kept}\\.$`) : /It stays empty/);
    await page.keyboard.press("Escape");
    await openSettings(page);
    await expect(field(page, name)).toHaveValue(kept);
  }
  await field(page, "Spending cap").fill("0.75");
  await field(page, "Spending cap").press("Enter");
  for (let left = 4; left > 0; left--) await field(page, "Spending cap").press("Backspace");
  await page.reload();
  await openSettings(page);
  await expect(field(page, "Spending cap")).toHaveValue("0.75");
});

for (const [provider, key, model] of [
  ["Anthropic", "sk-ant-0123456789abcdef", "claude-stand-in"],
  ["Ollama", "", "thinker:latest"],
]) {
  test(`${provider} is picked by name, passes the test and completes a run`, async ({ page, standIns }) => {
    await page.goto("./");
    await openSettings(page);
    await button(page, provider).click();
    await field(page, "API key").fill(key);
    await field(page, "Wiki address").fill(standIns.wiki);
    await page.keyboard.press("Escape");
    await openSettings(page);
    await settings(page).getByRole("listitem").getByRole("button", { name: model }).click();
    await button(page, "Test connection").click();
    await expect(settings(page).getByText(`${model} judged 4 test sentences correctly`)).toBeVisible();
    await inspect(page, `tested-${provider}`);
    await page.keyboard.press("Escape");
    await expect(await research(page, QUESTIONS.oneFact)).toContainText("384,400");
  });
}

test("no service hears from the page until it is chosen", async ({ page, site, standIns, guard }) => {
  await page.goto("./");
  await openSettings(page);
  await field(page, "API key").fill(KEY);
  await field(page, "Endpoint").clear();
  await field(page, "Endpoint").pressSequentially(standIns.endpoint);
  expect([...guard.hosts]).toEqual([new URL(site.url).host]);
  await page.keyboard.press("Escape");
  await standIns.reached("finished", "/models");
  expect([...guard.hosts]).toEqual([site.url, standIns.endpoint].map((address) => new URL(address).host));
});

for (const ending of ["/", "/v1", "/v1/", "/v1/chat/completions"]) {
  test(`an endpoint ending in ${ending} lists models and completes a run`, async ({ page, standIns }) => {
    await page.goto("./");
    await openSettings(page);
    await field(page, "Endpoint").fill(`http://localhost:${new URL(standIns.endpoint).port}${ending}`);
    await field(page, "Wiki address").fill(standIns.wiki);
    await button(page, "Browse models").click();
    await page.getByRole("button", { name: "stand-in-large" }).click();
    await page.keyboard.press("Escape");
    await expect(await research(page, QUESTIONS.oneFact)).toContainText("384,400");
    const paths = (await standIns.requests("localhost")).map(({ request }) => request.replace(/^[^/]*/, ""));
    expect(new Set(paths)).toEqual(new Set(["/v1/models", "/v1/chat/completions"]));
  });
}

test("a local server that refuses the page is told apart, with the setting that lets it in", async ({ page, site, standIns }) => {
  await standIns.rule("/models", { withoutCors: true });
  await page.goto("./");
  await openSettings(page);
  await button(page, "Ollama").click();
  const alert = settings(page).getByRole("alert");
  await expect(alert).toContainText("either down or refusing this page");
  await expect(alert).toContainText(`OLLAMA_ORIGINS=${new URL(site.url).origin} `);
  await button(page, "LM Studio").click();
  await expect(settings(page)).toContainText("lms server start --cors");
});

test("the connection test says what is wrong, and then that it works", async ({ page, standIns }) => {
  await page.goto("./");
  await openSettings(page);
  const expectResult = async (text) => {
    await button(page, "Test connection").click();
    await expect(settings(page).getByRole("status").filter({ hasText: text })).toBeVisible();
  };
  await expectResult("needs an API key");
  await field(page, "API key").fill(` Bearer ${KEY} `);
  await standIns.rule("/key", { times: 1, status: 401, body: { error: { code: 401, message: "User not found." } } });
  await expectResult("User not found");
  await field(page, "Model").fill("no/such-model");
  await expectResult("no/such-model is not a valid model ID");
  await field(page, "Model").fill("stand-in");
  await standIns.rule(CALL, { times: 1, status: 402, body: { error: { code: 402, message: "Insufficient credits" } } });
  await expectResult("Insufficient credits");
  await field(page, "Writer").fill("no/such-writer");
  await standIns.hold(CALL, { times: 1 });
  await button(page, "Test connection").click();
  await expect(settings(page).getByText("Waiting for an answer…")).toBeVisible();
  await expect(button(page, "Test connection").locator(".spinner")).toBeVisible();
  await standIns.reached("held", CALL);
  await standIns.release();
  await expect(settings(page).getByText("Connected to OpenRouter, and stand-in answers.")).toBeVisible();
  await expect(settings(page).getByText(/^Writer: OpenRouter does not serve this model/)).toBeVisible();
  await expect(settings(page).getByText("judged 4 test sentences correctly")).toBeVisible();
  await expect(settings(page)).toContainText("This key has $4.25 left under its cap.");
  expect(JSON.stringify((await standIns.requests(CALL)).at(-1).headers)).toContain(`"Bearer ${KEY}"`);
});

test("a provider without the default model has the person pick from its list", async ({ page, standIns }) => {
  await page.goto("./");
  await setUp(page, { endpoint: standIns.endpoint });
  await expect(button(page, "Choose a model")).toBeVisible();
  await ask(page, QUESTIONS.oneFact);
  await field(page, "Search the list").fill("LARGE");
  const rows = settings(page).getByRole("listitem");
  await expect(rows).toHaveText([/stand-in-large.*\$0\.15 in, \$0\.60 out.*128,000 context/]);
  await rows.getByRole("button").click();
  await expect(field(page, "Model")).toHaveValue("stand-in-large");
  expect(await standIns.requests(CALL)).toEqual([]);
});

test("a key with no credit is offered the free models, with today's count", async ({ page, standIns }) => {
  const data = { is_free_tier: true, free_model_daily_requests: { used: 12, limit: 50, remaining: 38 } };
  await standIns.rule("/key", { body: { data } });
  await page.goto("./");
  await field(page, "API key").fill(KEY);
  await field(page, "Question").focus();
  await expect(page.getByText("12 of 50 requests used today")).toContainText("pick a free model");
  await openSettings(page);
  await button(page, "Browse models").click();
  await expect(settings(page).getByRole("listitem")).toHaveText([/stand-in:free.*Free/]);
});
