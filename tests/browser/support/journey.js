// The steps of the main journey, taken as a person takes them, by accessible name.
import { expect } from "@playwright/test";

/** What the sample library answers, and so the stand-in wiki too. */
export const QUESTIONS = {
  threeParts: "What causes the tides, how do tides affect the Moon, and how do tides generate electricity?",
  oneFact: "What is the average distance from the Earth to the Moon?",
  threeHops: "When was the university founded where the designer of the first tide-predicting machine taught?",
  cities: "Which of Houston, Phoenix, San Antonio, San Diego and Dallas grew fastest since 1950, and why?",
};

export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const field = (page, name) => page.getByLabel(name, { exact: true });
export const reviewForm = (page) => page.getByRole("form", { name: "Review research" });
export const report = (page) => page.getByRole("article", { name: "Report", exact: true });
export const checkedReport = (page) => report(page).and(page.locator(':not([aria-busy="true"])'));

/** Types the given values into Settings. The stand-ins themselves will do as `values`. */
export async function setUp(page, { endpoint, key, model, wiki, concurrency }) {
  await button(page, "Settings").click();
  // The endpoint goes first, because a key belongs to the address that it was entered for.
  const values = { Endpoint: endpoint, "API key": key, Model: model, "Wiki address": wiki, Concurrency: concurrency };
  for (const [name, value] of Object.entries(values)) {
    if (value !== undefined) await page.getByRole("dialog").getByLabel(name, { exact: true }).fill(value);
  }
  await page.keyboard.press("Escape");
  await expect(page.getByRole("dialog")).toBeHidden();
}

export const chooseDepth = (page, depth) => page.getByRole("radio", { name: depth, exact: true }).check();

export async function ask(page, question) {
  await field(page, "Question").fill(question);
  await button(page, "Start research").click();
}

export async function approve(page, options = {}) {
  await button(reviewForm(page), "Approve").click(options);
}

/** Waits until the report is written and checked, and returns it. */
export async function finishedReport(page, options = {}) {
  await expect(checkedReport(page)).toBeVisible(options);
  return report(page);
}

/** From the question to the finished report. */
export async function research(page, question) {
  await ask(page, question);
  await approve(page);
  return finishedReport(page);
}
