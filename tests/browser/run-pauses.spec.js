import { ONE_FACT, WRITER, configure, downloadJson, expectNothingPaidTwice, inspect, standing } from "./run-steps.js";
import { CALL, QUESTIONS, approve, ask, button, expect, field, finishedReport, research, reviewForm, schema, test } from "./support/index.js";

const refusal = (status, message) => ({ status, body: JSON.stringify({ error: { code: status, message } }) });

for (const [status, message] of [
  [401, "This key was revoked"],
  [402, "Insufficient credits"],
  [429, "Rate limit exceeded: free-models-per-day"],
]) {
  test(`a ${status} pauses with the provider's words, and Resume goes on`, async ({ desk, standIns }) => {
    await standIns.rule(schema("notes"), refusal(status, message));
    await ask(desk, ONE_FACT);
    await expect(standing(desk)).toHaveText("Paused");
    await expect(desk.getByText(message)).toBeVisible();
    await standIns.forgetRules();
    await button(desk, "Resume").click();
    await expect(reviewForm(desk)).toContainText("384,400");
    await expectNothingPaidTwice(standIns);
  });
}

test("after a model is withdrawn, Resume takes the one that Settings now holds", async ({ desk, standIns }) => {
  await standIns.rule([WRITER, '"model":"stand-in"'], refusal(404, "No endpoints found for stand-in."));
  await ask(desk, ONE_FACT);
  await approve(desk);
  await expect(standing(desk)).toHaveText("Paused");
  await expect(desk.locator(".findings")).toContainText("Answered");
  await button(desk, "Change the model or key").click();
  await field(desk, "Model").fill("stand-in-large");
  await desk.keyboard.press("Escape");
  await expect(desk.getByRole("checkbox", { name: /Go on with stand-in-large/ })).toBeChecked();
  await inspect(desk, "model-paused");
  await button(desk, "Resume").click();
  await expect(await finishedReport(desk)).toContainText("384,400");
  expect(await standIns.requests([WRITER, "stand-in-large"])).not.toEqual([]);
  expect(await standIns.requests(schema("plan"))).toHaveLength(1);
});

test.describe("at the cap", () => {
  test.beforeEach(async ({ desk }) => {
    await configure(desk, { "Token cap": "14000", "The research": false });
    await ask(desk, QUESTIONS.threeParts);
    await expect(standing(desk)).toHaveText("Paused at its cap");
    await expect(desk.locator(".standing .hint")).toHaveText(/^[1-9]/);
  });

  test("raising it goes on", async ({ desk }) => {
    await field(desk, "New cap in tokens").fill("5000");
    await field(desk, "New cap in US dollars").fill("0.5");
    await button(desk, "Raise the cap and resume").click();
    await expect(desk.getByRole("alert")).toContainText("no higher than the present cap");
    await inspect(desk, "cap");
    await field(desk, "New cap in tokens").fill("90,000");
    await button(desk, "Raise the cap and resume").click();
    await expect(await finishedReport(desk)).toContainText(/(\d+) of \1 supported/);
    await expect(desk.getByText(/of 90,000 tokens/)).toBeVisible();
  });

  test("only the cap that was hit is named and raised, to what Settings holds if that was mended", async ({ desk }) => {
    await expect(desk.getByText("What stands in the way is its token cap of 14,000.")).toBeVisible();
    await expect(field(desk, "New cap in US dollars")).toHaveValue("0.5");
    await expect(field(desk, "New cap in tokens")).toHaveValue(/^\d{2,3},000$/);
    await configure(desk, { "Token cap": "300000", "Spending cap": "9" });
    await expect(field(desk, "New cap in tokens")).toHaveValue("300,000");
    await button(desk, "Raise the cap and resume").click();
    await finishedReport(desk);
    await expect(desk.getByText(/of 300,000 tokens.* of \$0\.50/)).toBeVisible();
  });

  test("writing from what there is stays within it", async ({ desk }) => {
    await button(desk, "Write from what there is").click();
    await finishedReport(desk);
    const [, used] = (await desk.getByText(/of 14,000 tokens/).textContent()).match(/([\d,]+) of 14,000/);
    expect(Number(used.replace(",", ""))).toBeLessThanOrEqual(14000);
  });
});

test("a wiki that was mended in Settings is the one that Research again uses, even after a reload", async ({ desk, standIns }) => {
  await configure(desk, { "Wiki address": standIns.wiki.replace("/w/", "/nowhere/") });
  await ask(desk, ONE_FACT);
  await expect(reviewForm(desk)).toContainText("Check the address");
  await configure(desk, { "Wiki address": standIns.wiki });
  await desk.reload();
  await button(desk, "Research again").click();
  await expect(reviewForm(desk)).toContainText("384,400");
});

test("with localStorage full the run finishes, says so, and can be exported", async ({ desk }) => {
  await desk.evaluate(() => {
    localStorage.setItem("room", "x".repeat(1000));
    for (let size = 1 << 22; size >= 1; size >>= 1) {
      try {
        localStorage.setItem(`filler${size}`, "x".repeat(size));
      } catch {
        // The next, smaller piece may fit.
      }
    }
    localStorage.removeItem("room");
  });
  await research(desk, QUESTIONS.threeParts);
  await expect(desk.getByRole("alert")).toContainText(/could not be saved to localStorage.*full.*IndexedDB/);
  await inspect(desk, "storage-full");
  const { runs } = await downloadJson(desk, "Download the run (JSON)");
  expect(runs[0].lines.join()).toContain("check_ended");
  await desk.reload();
  await finishedReport(desk);
});

test("an imported run says where it would connect, and waits", async ({ desk, standIns, otherBrowser }) => {
  await standIns.hold(WRITER, { holdAfter: 100 });
  await ask(desk, ONE_FACT);
  await approve(desk);
  await standIns.reached("held", WRITER);
  await button(desk, "Export").click();
  const file = await downloadJson(desk, "Download the run (JSON)");
  await desk.close();
  await standIns.release();
  const calls = (await standIns.requests(CALL)).length;

  const other = await otherBrowser();
  await other.goto("./#/history");
  await field(other, "Import").setInputFiles({ name: "run.json", mimeType: "application/json", buffer: Buffer.from(JSON.stringify(file)) });
  await other.getByRole("link", { name: ONE_FACT }).click();
  await expect(other.getByText(`This run uses stand-in at ${standIns.endpoint}, and the wiki at ${standIns.wiki}.`)).toBeVisible();
  expect(await standIns.requests(CALL)).toHaveLength(calls);
  await button(other, "Resume").click();
  await expect(await finishedReport(other)).toContainText("384,400");
});

test("a second tab follows the work, and can take it over", async ({ desk, standIns, context }) => {
  await standIns.hold(schema("notes"), { times: 1 });
  await ask(desk, ONE_FACT);
  await standIns.reached("held", schema("notes"));
  const other = await context.newPage();
  await other.goto(desk.url());
  await expect(standing(other)).toHaveText("At work in another tab");
  await inspect(other, "elsewhere");
  await button(other, "Take over").click();
  for (const tab of [other, desk]) await expect(reviewForm(tab)).toContainText("384,400");
});

test("a run that cannot be read says why, and can still be exported", async ({ page }) => {
  await page.goto("./#/run/nowhere");
  await expect(page.getByText("This browser holds no such run.")).toBeVisible();
  await page.evaluate(() => localStorage.setItem("footnote:run/future/0", '{"format":999}'));
  await page.goto("./#/run/future");
  await expect(page.getByText("A newer release of Footnote saved this run.")).toBeVisible();
  await inspect(page, "unreadable");
  // What it holds is unknown, so it counts as private.
  await button(page, "Download the run (JSON)").click();
  expect((await downloadJson(page, "Save it anyway")).runs[0].lines).toEqual(['{"format":999}']);
});
