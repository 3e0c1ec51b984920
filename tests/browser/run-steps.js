// Steps and views that the tests of a run's screen share.
import { readFile } from "node:fs/promises";

import { button, expect, expectAccessible, field, screenshots } from "./support/index.js";

export const form = (page, name) => page.getByRole("form", { name });
export const tick = (page, name) => page.getByRole("checkbox", { name, exact: true });
export const standing = (page) => page.locator("#standing");
export const unfold = (page, summary) => page.locator("summary", { hasText: summary }).click();
export const box = (page) => field(page, "Ask, or say what to change");
export const ONE_FACT = "What is the average distance from the Earth to the Moon?";
/** Matches the writer's calls. */
export const WRITER = "Your part:";

/** Says something about the report, in the box. */
export async function say(page, words) {
  await box(page).fill(words);
  await box(page).press("Enter");
  await expect(box(page)).toHaveValue("");
}

/** Ticks boxes (true, false) and fills fields (text) in Settings, by label. */
export async function configure(page, values) {
  await button(page, "Settings").click();
  for (const [name, value] of Object.entries(values)) {
    const control = field(page.getByRole("dialog"), name);
    await (typeof value === "boolean" ? control.setChecked(value) : control.fill(value));
  }
  await page.keyboard.press("Escape");
}

/** Checks a screen's accessibility in every look, and pictures it if asked to. */
export async function inspect(page, name) {
  await screenshots(page, `run-${name}`);
  await expectAccessible(page);
}

/** Presses a button, and returns the JSON file that it saves. */
export async function downloadJson(page, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  return JSON.parse(await readFile(await download.path(), "utf8"));
}

/** No call that the model finished was made a second time. */
export async function expectNothingPaidTwice(standIns) {
  const calls = await standIns.requests("/chat/completions");
  const bodies = calls.filter((call) => call.progress === "finished" && call.status === 200).map((call) => call.body);
  expect(bodies.length).toBeGreaterThan(0);
  expect(new Set(bodies).size).toBe(bodies.length);
}
