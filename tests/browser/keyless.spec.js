// The first minute of a visitor who has no key. No model is downloaded here: tests/device has the real ones.
import { inspect, standing, tick, unfold } from "./run-steps.js";
import { CALL, ask, button, chooseDepth, expect, field, finishedReport, report, reviewForm, test } from "./support/index.js";

const DIED = "When did Lord Kelvin die?";
const card = (page) => report(page).locator("blockquote.answer");
const downloadReader = (page) => page.getByRole("button", { name: /^Download the reader \(91\.6 MB\)$/ });

test("Start answers from Wikipedia at once, with the answer marked and its footnote", async ({ page, standIns, site }) => {
  await page.goto("./");
  await expect(page.locator(".launch:visible")).toContainText("A key adds a written, checked report.");
  await chooseDepth(page, "Deep");
  await expect(page.getByText("Up to 16 passages, word for word.")).toBeVisible();
  await chooseDepth(page, "Standard");
  await inspect(page, "keyless-ask");
  await ask(page, DIED);
  await finishedReport(page);
  await expect(standing(page)).toContainText("Finished");
  await expect(card(page).locator("mark")).toHaveText("17 December 1907");
  await expect(report(page).locator("[data-verdict]").first()).toContainText("17 December 1907");
  await inspect(page, "keyless-answer");
  await card(page).getByRole("button", { name: "Footnote 1" }).click();
  await expect(page.getByRole("dialog")).toContainText("Lord Kelvin");
  await page.keyboard.press("Escape");

  await field(page, "Follow up").fill("Where was he born?");
  await button(page, "Ask").click();
  await expect(card(page)).toContainText("Belfast");
  await expect(reviewForm(page)).toHaveCount(0);
  expect(await standIns.requests(CALL)).toEqual([]);
  expect(site.served.filter((file) => file.startsWith("encoder"))).toEqual([]);
});

test("a question that the page does not answer gets no card, and says so", async ({ page }) => {
  await page.goto("./");
  await ask(page, "What was Lord Kelvin's shoe size?");
  await expect(await finishedReport(page)).toContainText("No answer stands out");
  await expect(card(page)).toHaveCount(0);
  await inspect(page, "keyless-no-answer");
});

test("the reader is offered once, and a download that fails costs nothing else", async ({ page, guard }) => {
  await page.goto("./");
  await ask(page, DIED);
  await finishedReport(page);
  expect(guard.hosts).not.toContain("huggingface.co");
  // The tests' proxy refuses this host.
  guard.allow("https://huggingface.co");
  await downloadReader(page).click();
  await expect(page.getByRole("alert")).toContainText("huggingface.co could not be reached");
  await expect(card(page)).toContainText("1907");

  await button(page, "No thanks").click();
  await page.reload();
  await finishedReport(page);
  await expect(downloadReader(page)).toHaveCount(0);
  await button(page, "Settings").click();
  await expect(downloadReader(page)).toBeVisible();
});

test("a file that is not the model is refused, and so is a device with too little memory", async ({ page, guard }) => {
  await page.addInitScript(() => Object.defineProperty(navigator, "deviceMemory", { value: 2 }));
  await page.goto("./");
  await button(page, "Settings").click();
  await page.getByRole("button", { name: /^Download the judge/ }).click();
  await expect(page.getByRole("group", { name: "On-device judge" })).toContainText("needs a device with 4 GB of memory");

  const reader = page.getByRole("group", { name: "On-device reader" });
  await unfold(reader, "Get it from somewhere else");
  const impostor = { name: "tokenizer.json", mimeType: "application/json", buffer: Buffer.alloc(711_396, "x") };
  await field(reader, "Or choose the two files").setInputFiles(impostor);
  await expect(reader).toContainText("That tokenizer.json is not the one");
  await reader.scrollIntoViewIfNeeded();
  await inspect(page, "keyless-settings");
  expect(guard.hosts).not.toContain("huggingface.co");
});

test("leaving the sample library's quotes brings Wikipedia back", async ({ page }) => {
  await page.goto("./");
  await button(page, "Try the sample library with quotes only").click();
  await expect(tick(page, "Wikipedia")).not.toBeChecked();
  await tick(page, "Quotes only").uncheck();
  await expect(tick(page, "Wikipedia")).toBeChecked();
  await expect(tick(page, "Sample library")).not.toBeChecked();
});
