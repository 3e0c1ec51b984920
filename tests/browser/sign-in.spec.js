import { CALL, QUESTIONS, button, expect, field, test } from "./support/index.js";

const EXCHANGE = "/auth/keys";
const signIn = (page) => button(page, "Sign in with OpenRouter").click();

test.beforeEach(({ page }) => page.goto("./"));

test("signing in brings back a key, keeps the question and leaves no code in the address", async ({ page, standIns }) => {
  await field(page, "Question").fill(QUESTIONS.oneFact);
  await signIn(page);
  await expect(page.getByText("Signed in with OpenRouter.")).toBeVisible();
  expect(page.url()).not.toContain("code");
  await expect(field(page, "API key")).toBeHidden();
  await expect(field(page, "Question")).toHaveValue(QUESTIONS.oneFact);
  await button(page, "Start research").click();
  const [call] = await standIns.reached("finished", CALL);
  expect(JSON.stringify(call.headers)).toContain("Bearer sk-or-v1-signed-in-with-code-1");
});

test("a refused code leaves no key, and signing in again works", async ({ page, standIns }) => {
  await standIns.rule(EXCHANGE, { times: 1, status: 403, body: { error: { code: 403, message: "Invalid code" } } });
  await signIn(page);
  await expect(page.getByText("did not accept the sign-in")).toBeVisible();
  await expect(field(page, "API key")).toHaveValue("");
  await signIn(page);
  await expect(page.getByText("Signed in with OpenRouter.")).toBeVisible();
});

test("a replayed code is never sent, and the key stays", async ({ page, standIns }) => {
  await signIn(page);
  await expect(page.getByText("Signed in with OpenRouter.")).toBeVisible();
  await page.goto("./?code=code-1");
  await expect(page.getByText("That sign-in was already used")).toBeVisible();
  expect(await standIns.requests(EXCHANGE)).toHaveLength(1);
  await button(page, "Settings").click();
  await expect(field(page, "API key")).toHaveValue("sk-or-v1-signed-in-with-code-1");
});

test("an old code is refused in the middle of a new sign-in", async ({ page, site, standIns }) => {
  await signIn(page);
  await expect(page.getByText("Signed in with OpenRouter.")).toBeVisible();
  await standIns.rule("/auth?", { status: 302, headers: { Location: `${site.url}?code=code-1` }, body: "" });
  await button(page, "Settings").click();
  await signIn(page);
  await expect(page.getByText("did not accept the sign-in")).toBeVisible();
  expect((await standIns.requests(EXCHANGE)).map(({ status }) => status)).toEqual([200, 403]);
});
