import { ONE_FACT, WRITER, configure, expectNothingPaidTwice, form, inspect, standing, tick, unfold } from "./run-steps.js";
import { CALL, QUESTIONS, approve, ask, button, expect, field, finishedReport, report, research, reviewForm, schema, test } from "./support/index.js";

test("one fact gets one branch and a short, cited, checked answer", async ({ desk, standIns }) => {
  await ask(desk, ONE_FACT);
  await expect(desk.getByRole("heading", { level: 1 })).toHaveText(ONE_FACT);
  await expect(reviewForm(desk).getByRole("heading", { level: 3 })).toHaveCount(1);
  await expect(desk).toHaveTitle(/^● Review research: What is/);
  expect(await standIns.requests(WRITER)).toEqual([]);
  await approve(desk);
  const article = await finishedReport(desk);
  await expect(article).toContainText("384,400");
  await expect(article).toContainText(/(\d+) of \1 supported/);
  await expect(standing(desk)).toHaveText("Finished");
  await expect(desk).toHaveTitle(`${ONE_FACT} · Footnote`);
});

test("three hops each search with the answer before", async ({ desk }) => {
  await ask(desk, QUESTIONS.threeHops);
  const parts = reviewForm(desk).getByRole("heading", { level: 3 });
  await expect(parts).toHaveText([/Who was/, /Kelvin|Thomson/, /University of Glasgow/]);
  await approve(desk);
  await expect(await finishedReport(desk)).toContainText("1451");
});

test("the main journey, by keyboard alone", async ({ desk, standIns }) => {
  const tabTo = async (target) => {
    for (let presses = 0; presses < 80; presses += 1) {
      if (await target.evaluate((element) => element === document.activeElement)) return;
      await desk.keyboard.press("Tab");
    }
    throw new Error("Tab never reached it");
  };
  await standIns.hold(schema("notes"));
  await tabTo(field(desk, "Question"));
  await desk.keyboard.type(QUESTIONS.threeParts);
  await desk.keyboard.press("Enter");
  await standIns.reached("held", schema("notes"), 3);
  await expect(desk.getByText("Reading", { exact: true })).toHaveCount(3);
  await expect(desk.getByRole("list", { name: "Timeline" })).toContainText("Researcher 3");
  await inspect(desk, "working");
  await standIns.release();

  await expect(desk.getByRole("heading", { name: "Review the research" })).toBeFocused();
  await expect(standing(desk)).toHaveText("Waiting for you: review research");
  for (const name of ["Approve", "Research again", "Stop"]) await expect(desk.getByRole("button", { name })).toHaveCount(1);
  await expect(desk.getByLabel("Feedback")).toHaveCount(1);
  await inspect(desk, "research-gate");
  await tabTo(button(desk, "Go to the decision"));
  await desk.keyboard.press("Enter");
  await tabTo(button(desk, "Approve"));
  await desk.keyboard.press("Enter");
  await finishedReport(desk);
  await expect(standing(desk)).toBeFocused();
  await expect(desk.getByRole("article", { name: "Report" })).toHaveCount(1);
  await expect(desk.getByRole("button", { name: "Export" })).toHaveCount(1);
  await inspect(desk, "finished");
});

for (const [stage, held] of Object.entries({
  planning: schema("plan"),
  searching: "gsrsearch",
  reading: schema("notes"),
  writing: WRITER,
  checking: schema("verdicts"),
})) {
  test(`a reload while ${stage} goes on by itself, and pays for nothing twice`, async ({ desk, standIns }) => {
    await standIns.hold(held, { times: 1 });
    await ask(desk, ONE_FACT);
    const isAfterGate = ["writing", "checking"].includes(stage);
    if (isAfterGate) await approve(desk);
    await standIns.reached("held", held);
    await desk.reload();
    if (!isAfterGate) await approve(desk);
    const text = await (await finishedReport(desk)).innerText();
    expect(text).toContain("384,400");
    await expectNothingPaidTwice(standIns);

    const calls = (await standIns.requests(CALL)).length;
    await desk.reload();
    await expect(await finishedReport(desk)).toHaveText(text, { useInnerText: true });
    expect(await standIns.requests(CALL)).toHaveLength(calls);
  });
}

test("Stop keeps the draft so far across a reload, and Resume finishes it", async ({ desk, standIns }) => {
  await standIns.hold(WRITER, { holdAfter: 200 });
  await ask(desk, QUESTIONS.threeParts);
  await approve(desk);
  await expect(report(desk)).toContainText("In short, the");
  await expect(report(desk)).toHaveAttribute("aria-busy", "true");
  await button(desk, "Stop").click();
  await expect(standing(desk)).toHaveText("Stopped");
  await standIns.release();
  const calls = (await standIns.requests(CALL)).length;

  await desk.reload();
  await expect(report(desk)).toContainText("In short, the");
  await expect(desk.getByRole("button", { name: "Resume" })).toHaveCount(1);
  await expect(desk.getByRole("button", { name: "Stop" })).toHaveCount(0);
  await inspect(desk, "stopped");
  expect(await standIns.requests(CALL)).toHaveLength(calls);
  await button(desk, "Resume").click();
  await expect(await finishedReport(desk)).toContainText(/(\d+) of \1 supported/);
});

test("a note typed while the team works keeps its focus, and reaches the supervisor", async ({ desk, standIns }) => {
  await standIns.hold(schema("plan"));
  await standIns.hold(schema("notes"));
  await ask(desk, ONE_FACT);
  const note = field(desk, "A note to the supervisor");
  await note.fill("Look at tidal");
  await standIns.release(schema("plan"));
  await expect(desk.getByText("Reading", { exact: true })).toBeVisible();
  await desk.keyboard.type(" locking");
  await desk.keyboard.press("Enter");
  await expect(note).toHaveValue("");
  await standIns.release();
  await expect(reviewForm(desk).getByRole("heading", { level: 3 })).toHaveCount(2);
  expect(await standIns.requests([schema("decision"), "Look at tidal locking"])).not.toEqual([]);
});

test("the cities question goes through code to a chart and a checked report", async ({ desk }) => {
  await ask(desk, QUESTIONS.cities);
  await expect(reviewForm(desk)).toContainText(/(\d+) of \1 table rows read/);
  await approve(desk);
  await expect(form(desk, "Review code")).toContainText("Divides each row's last figure by its first");
  await unfold(desk, "that it draws on");
  await expect(desk.getByRole("list", { name: "Numbered notes" })).toContainText("Phoenix");
  await inspect(desk, "code-gate");
  await button(desk, "Approve").click();
  const article = await finishedReport(desk);
  await expect(article).toContainText(/Phoenix grew [\d.]+ times/);
  await expect(article.locator(".chart svg")).toBeVisible();
  await expect(article.getByRole("table").first()).toContainText("Houston");
  await expect(article).not.toContainText(/needs? a look|not checked/);
  await inspect(desk, "cities");
});

test("Deep research reads in rounds, and ends with the critic", async ({ desk, standIns }) => {
  await desk.getByRole("radio", { name: "Deep" }).check();
  await research(desk, QUESTIONS.threeParts);
  await button(desk, "Timeline").click();
  await button(desk, "Show earlier steps").click();
  const timeline = desk.getByRole("list", { name: "Timeline" });
  await expect(timeline).toContainText("Some points need a closer look.");
  await expect(timeline).toContainText("Let the draft stand");
  expect((await standIns.requests(schema("notes"))).length).toBeGreaterThan(5);
});

test("Check my text marks the sentence that the sources do not bear out", async ({ desk }) => {
  await desk.goto("./#/check");
  await desk.getByRole("textbox").fill("The Moon is about 384,400 km from the Earth. The University of Glasgow was founded in 1873.");
  await button(desk, "Start checking").click();
  const article = await finishedReport(desk);
  await expect(article).toContainText("1 of 2 supported, 1 needs a look");
  await expect(article).toContainText("was founded in 1873");
  await expect(article).not.toContainText("fossil corals");
  await inspect(desk, "checked-text");
});

for (const { language, code, question, direction, script } of [
  { language: "Japanese", code: "ja", question: "潮の満ち引きはなぜ起こるのですか", direction: "ltr", script: /潮/ },
  { language: "Arabic", code: "ar", question: "ما سبب المد والجزر؟", direction: "rtl", script: /المد/ },
]) {
  test(`a question in ${language} is researched, written and revised in ${language}`, async ({ desk, standIns }) => {
    await configure(desk, { "Wiki address": "" });
    await ask(desk, question);
    const quote = reviewForm(desk).locator("blockquote").first();
    await expect(quote).toContainText(script);
    await expect(quote).toHaveCSS("direction", direction);
    await inspect(desk, `gate-${code}`);
    await approve(desk);
    await expect(await finishedReport(desk)).toHaveAttribute("lang", code);
    await expect(report(desk)).toHaveCSS("direction", direction);
    await button(desk, "Shorter").click();
    await expect(field(desk, "Version")).toBeVisible();
    await expect(await finishedReport(desk)).toContainText(script);
    await inspect(desk, `report-${code}`);
    expect(await standIns.requests(`${code}.wikipedia.org`)).not.toEqual([]);
    for (const call of await standIns.requests(WRITER)) expect(call.body).toContain(`Write in: ${language}`);
  });
}

test("a mix of the wiki, the web and papers is read, and a failed source is named", async ({ desk, standIns }) => {
  await configure(desk, { "Tavily key": "tvly-0123456789abcdef" });
  for (const source of ["The web", "Papers"]) await tick(desk, source).check();
  await ask(desk, QUESTIONS.threeParts);
  await approve(desk);
  await finishedReport(desk);
  const read = (await standIns.requests(schema("notes"))).length;
  expect(read).toBeGreaterThanOrEqual(3);
  for (const source of ["gsrsearch", "api.tavily.com", "api.openalex.org"]) expect(await standIns.requests(source), source).not.toEqual([]);
  const cited = await report(desk).locator(".sources a").evaluateAll((links) => links.map((link) => link.hostname));
  expect(new Set(cited.filter((host) => host !== "creativecommons.org")).size).toBeGreaterThan(1);

  await standIns.rule("api.openalex.org", { status: 403, body: "{}" });
  await desk.goto("./#/");
  await ask(desk, ONE_FACT);
  await expect(reviewForm(desk)).toContainText(/A source failed\. .*OpenAlex/);
  await expect(reviewForm(desk)).toContainText("384,400");
});
