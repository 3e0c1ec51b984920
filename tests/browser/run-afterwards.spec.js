import { ONE_FACT, WRITER, box, downloadJson, form, inspect, standing, unfold } from "./run-steps.js";
import { CALL, QUESTIONS, approve, ask, button, expect, field, finishedReport, report, research, reviewForm, schema, test } from "./support/index.js";

const changes = (page) => page.locator(".versions").getByRole("region", { name: "Changes" });

/** Makes a request of the finished report, and waits for its version. */
async function request(page, name, version) {
  await button(page, name).click();
  await expect(field(page, "Version").locator("option")).toHaveCount(version);
  return finishedReport(page);
}

test("rewrites are checked, and earlier versions stay to be read and compared", async ({ desk, standIns }) => {
  const first = await (await research(desk, ONE_FACT)).innerText();
  await expect(await request(desk, "Shorter", 2)).toContainText("1 of 1 supported");
  await expect(await request(desk, "For a twelve-year-old", 3)).toContainText("2 of 2 supported");
  await box(desk).fill("Mention the orbit");
  await request(desk, "Send", 4);
  for (const words of ["twelve-year-old", "Mention the orbit"]) expect(await standIns.requests([WRITER, words])).toHaveLength(1);
  await button(desk, "Ask the critic").click();
  await expect(desk.getByText("The critic asked for no changes.")).toBeVisible();

  await field(desk, "Version").selectOption({ index: 0 });
  await expect(report(desk)).toHaveText(first, { useInnerText: true });
  await field(desk, "Compare with").selectOption({ index: 1 });
  await expect(changes(desk).locator("ins").first()).toBeVisible();
  await expect(desk.getByRole("article", { name: "Report" })).toHaveCount(1);
  await inspect(desk, "versions");
  await field(desk, "Version").selectOption({ index: 1 });
  await expect(changes(desk)).toBeHidden();
  await expect(field(desk, "Compare with").locator(":checked")).toHaveText("No comparison");
});

test("Refresh lists the sentences whose evidence has changed", async ({ desk, standIns }) => {
  await research(desk, ONE_FACT);
  await button(desk, "Refresh").click();
  await expect(desk.getByText("None of the evidence in them has changed.")).toBeVisible();
  await standIns.editPage("Moon", "The Moon orbits the Earth at an average distance of 390,000 kilometres, which is how far away it is.");
  await request(desk, "Refresh", 2);
  await expect(desk.locator(".notice", { hasText: "The evidence has changed" })).toContainText("384,400");
  await inspect(desk, "refreshed");
});

test("study notes come with a quiz whose answers have footnotes", async ({ desk }) => {
  await research(desk, ONE_FACT);
  await expect(await request(desk, "Study notes and quiz", 2)).toContainText(/key facts/i);
  const quiz = desk.getByRole("region", { name: "Quiz" });
  await quiz.getByRole("group").first().getByRole("button").first().click();
  await expect(quiz).toContainText(/1 of \d answered/);
  await expect(quiz.locator(".marker").first()).toBeVisible();
  await expect(desk.getByText("Changes and edits start from version 1")).toBeVisible();
  await expect(desk.getByRole("heading", { name: "Study notes", exact: true })).toBeVisible();
  await inspect(desk, "quiz");
  await desk.reload();
  await expect(quiz).toContainText(/1 of \d answered/);
});

test("a follow-up starts with the run's notes, and links back", async ({ desk, standIns }) => {
  await research(desk, ONE_FACT);
  await box(desk).fill("Where is the Bay of Fundy?");
  await button(desk, "Follow up in a new run instead").click();
  await expect(desk.getByRole("heading", { level: 1 })).toHaveText("Where is the Bay of Fundy?");
  await expect(reviewForm(desk).locator(".thread", { hasText: "From earlier research" })).toContainText("384,400");
  expect(await standIns.requests([schema("plan"), "Fundy", "384,400"])).toHaveLength(1);
  await approve(desk);
  await finishedReport(desk);
  await desk.getByRole("link", { name: ONE_FACT }).click();
  await expect(box(desk)).toHaveValue("");
  await expect(desk.getByRole("heading", { level: 1 })).toHaveText(ONE_FACT);
});

test("a rating is kept, and a correction becomes a standing instruction", async ({ desk, standIns }) => {
  await research(desk, ONE_FACT);
  await unfold(desk, "Rate this run");
  await desk.getByRole("radio", { name: "4" }).check();
  await desk.getByRole("radio", { name: "No" }).check();
  await field(desk, "Corrections").fill("Give miles\ntoo.");
  await button(desk, "Make it a standing instruction").click();
  await expect(desk.getByText("Later runs will follow this.")).toBeVisible();
  await expect.poll(() => desk.evaluate(() => JSON.stringify(localStorage))).toContain("Give miles\\\\ntoo.");
  await desk.reload();
  for (const name of ["4", "No"]) await expect(desk.getByRole("radio", { name })).toBeChecked();
  await inspect(desk, "rating");
  await desk.goto("./#/");
  await ask(desk, QUESTIONS.threeParts);
  await standIns.reached("finished", [schema("plan"), "Give miles too."]);
});

test("the graph shows each branch at work, then the gate that waits", async ({ desk, standIns }) => {
  await standIns.hold(schema("notes"));
  await ask(desk, QUESTIONS.threeParts);
  await standIns.reached("held", schema("notes"), 3);
  await button(desk, "Graph").click();
  await expect(desk.locator(".graph .active")).toContainText(["Researcher 1", "Researcher 2", "Researcher 3"]);
  await expect(desk.getByText(/^Researcher 3 is at work: .*electricity/)).toBeVisible();
  await inspect(desk, "graph");
  await standIns.release();
  await expect(desk.locator(".graph .waiting")).toHaveText("Notes review");
  await expect(desk.locator(".graph .active")).toHaveCount(0);
});

test("the trace holds every call and retry, and exports as OpenTelemetry", async ({ desk, standIns }) => {
  await standIns.rule(schema("notes"), { times: 1, status: 503, body: '{"error":{"message":"Overloaded"}}' });
  await research(desk, QUESTIONS.threeParts);
  const answered = (await standIns.requests(CALL)).filter((call) => call.status === 200);
  await button(desk, "Trace").click();
  await expect(desk.getByRole("row", { name: /^Researcher/ }).getByRole("cell").nth(1)).toHaveText("1");
  await desk.locator(".waterfall summary", { hasText: "Planner: stand-in" }).first().click();
  await expect(desk.locator(".waterfall details[open]")).toContainText(`Question: ${QUESTIONS.threeParts}`);
  await inspect(desk, "trace");

  const { spans } = (await downloadJson(desk, "Download as OpenTelemetry JSON")).resourceSpans[0].scopeSpans[0];
  const value = (span, name) => Object.values(span.attributes.find(({ key }) => key === name)?.value ?? {})[0];
  const chats = spans.filter((span) => value(span, "gen_ai.operation.name") === "chat");
  expect(chats).toHaveLength(answered.length);
  const tokens = (span) => Number(value(span, "gen_ai.usage.input_tokens")) + Number(value(span, "gen_ai.usage.output_tokens"));
  const total = chats.reduce((sum, span) => sum + tokens(span), 0);
  await expect(desk.locator(".behind")).toContainText(`${total.toLocaleString("en")} of 400,000 tokens`);
});

test.describe("time travel", () => {
  async function openStep(page, name) {
    await button(page, "Time travel").click();
    const step = field(page, "Step");
    await step.selectOption({ label: await step.locator("option", { hasText: `. ${name}` }).first().innerText() });
  }

  test("a fork answers a gate differently with another model, and the reports can be compared", async ({ desk, standIns }) => {
    const original = await (await research(desk, ONE_FACT)).innerText();
    await openStep(desk, "Notes review");
    await expect(desk.locator(".behind .findings")).toContainText("1 sub-question");
    await field(desk, "Fork with").selectOption("stand-in-large");
    await inspect(desk, "time-travel");
    const before = (await standIns.requests(CALL)).length;
    await button(desk, "Fork from here").click();
    await desk.getByRole("checkbox", { name: "Keep note 1" }).uncheck();
    expect(await standIns.requests(CALL)).toHaveLength(before);
    await approve(desk);
    await finishedReport(desk);
    for (const call of (await standIns.requests(CALL)).slice(before)) expect(call.body).toContain("stand-in-large");

    await field(desk, "Compare with").selectOption({ label: "The original" });
    await expect(changes(desk).locator("del").first()).toBeVisible();
    await desk.reload();
    await expect(changes(desk).locator("del").first()).toBeVisible();
    await inspect(desk, "fork");
    await desk.getByRole("link", { name: "The original" }).click();
    await expect(desk.getByRole("link", { name: "Fork 1" })).toBeVisible();
    await expect(report(desk)).toHaveText(original, { useInnerText: true });
  });

  test("a fork from the planner can take another plan", async ({ desk }) => {
    await research(desk, ONE_FACT);
    await openStep(desk, "Planner");
    await expect(desk.locator(".behind .findings")).toContainText("0 sub-questions, 0 notes");
    await button(desk, "Fork and edit the plan").click();
    await field(form(desk, "Review plan"), "Search 1").fill("tidal locking");
    await button(desk, "Approve").click();
    await expect(reviewForm(desk)).toContainText("Tidal locking");
    await expect(standing(desk)).toHaveText("Waiting for you: review research");
  });
});
