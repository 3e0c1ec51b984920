// What a released page stored must open in this one. FOOTNOTE_RECORD=FILE records the storage of a new format.
import { readFile, writeFile } from "node:fs/promises";

import { add, file } from "./fixtures/documents.js";
import { configure, downloadJson, form, tick } from "./run-steps.js";
import { QUESTIONS, approve, ask, button, checkedReport, chooseDepth, expect, field, schema, test } from "./support/index.js";

const MEMO = "Project Heron studies the harbour tides.";

for (const format of [1, 2]) {
  test(`the runs, settings and documents of format ${format} open`, async ({ page, standIns }) => {
    const stored = JSON.parse(await readFile(new URL(`../stored/format-${format}.json`, import.meta.url), "utf8"));
    // The port that its settings name is long gone.
    stored.local.find(([key]) => key === "settings/1/endpoint")[1] = JSON.stringify(standIns.endpoint);
    await page.goto("./#/history");
    await expect(page.getByRole("heading", { name: "History" })).toBeVisible();
    await page.evaluate(async ({ local, durable }) => {
      for (const [key, value] of local) localStorage.setItem(`footnote:${key}`, value);
      const opening = indexedDB.open("footnote", 1);
      opening.onupgradeneeded = () => opening.result.createObjectStore("records");
      await new Promise((resolve) => (opening.onsuccess = resolve));
      const transaction = opening.result.transaction("records", "readwrite");
      for (const record of durable) transaction.objectStore("records").put(record, record[0]);
      await new Promise((resolve) => (transaction.oncomplete = resolve));
    }, stored);
    await page.reload();

    for (const [waitsAt, id] of Object.entries(stored.runs)) {
      await page.goto(`./#/run/${id}`);
      const finished = checkedReport(page).filter({ hasText: /Phoenix grew 15\.1 times.*Sun Belt cities/s });
      await expect(waitsAt === "finished" ? finished : form(page, `Review ${waitsAt}`)).toBeVisible();
    }
    await page.goto("./#/library");
    await expect(page.getByText("memo.txt").first()).toBeVisible();
    await button(page, "Settings").click();
    await expect(field(page.getByRole("dialog"), "Model")).toHaveValue("stand-in");
  });
}

async function record({ desk, standIns }) {
  const runs = {};
  const start = async (question, settings = {}) => {
    await desk.goto("./#/");
    await configure(desk, settings);
    await ask(desk, question);
  };
  const reach = async (gate) => {
    await expect(gate === "finished" ? checkedReport(desk) : form(desk, `Review ${gate}`)).toBeVisible();
    runs[gate] = desk.url().split("/").at(-1);
  };
  await start(QUESTIONS.cities);
  await approve(desk);
  await button(form(desk, "Review code"), "Approve").click();
  await reach("finished");
  await button(desk, "Export").click();
  const exported = await downloadJson(desk, "Download the run (JSON)");
  await start(QUESTIONS.oneFact, { "The plan": true });
  await reach("plan");
  await start(QUESTIONS.oneFact, { "The plan": false });
  await reach("research");
  await start("Write JavaScript that adds up a list of numbers.");
  await reach("code");
  await start(QUESTIONS.oneFact, { "The research": false, "The draft": true });
  await reach("draft");

  await standIns.rule(schema("plan"), { times: 1, say: JSON.stringify({ steps: [{ ask: "What are tides?", search: "tide" }] }) });
  for (const search of ["a", "b", "c", "d", "e"].map((letter) => `zorblat${letter}`)) {
    await standIns.rule(schema("decision"), { times: 1, say: JSON.stringify({ next: "research", gaps: [{ ask: `${search}?`, search }] }) });
  }
  await desk.goto("./#/");
  await chooseDepth(desk, "Deep");
  await start("What are tides?");
  await reach("progress");

  await desk.goto("./#/");
  await tick(desk, "My documents").check();
  await add(desk, [file("memo.txt", MEMO)]);
  const steps = [
    { ask: "Which project studies the harbour?", search: "harbour", sources: ["documents"] },
    { ask: "What of {1}?", search: "{1}", sources: ["wiki"] },
  ];
  await standIns.rule(schema("plan"), { say: JSON.stringify({ steps }) });
  await start("Who studies the harbour?");
  await reach("search");

  await desk.reload();
  const storage = await desk.evaluate(async () => {
    const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const records = await result((await result(indexedDB.open("footnote"))).transaction("records").objectStore("records").getAll());
    const local = Object.entries(localStorage).map(([key, value]) => [key.replace("footnote:", ""), value]);
    return { local: local.sort(), durable: records.filter(([key]) => !key.startsWith("cache/")) };
  });
  await writeFile(process.env.FOOTNOTE_RECORD, `${JSON.stringify({ runs, ...storage, exported })}\n`);
}

if (process.env.FOOTNOTE_RECORD) test("the storage of this format is recorded", record);
