import { add, file } from "./fixtures/documents.js";
import { ONE_FACT, WRITER, configure, form, inspect, say, standing, tick, unfold } from "./run-steps.js";
import { CALL, QUESTIONS, WIKI, approve, ask, button, expect, field, finishedReport, report, reviewForm, schema, test } from "./support/index.js";

const PROGRAM = "Write JavaScript that adds up a list of numbers.";
const parts = (page) => reviewForm(page).getByRole("heading", { level: 3 });

test.describe("the research gate", () => {
  test("keeps every change across a reload, and the writer gets only what was kept", async ({ desk, standIns }) => {
    await ask(desk, QUESTIONS.threeParts);
    const first = reviewForm(desk).locator(".note").first();
    await desk.getByRole("button", { name: /^(Fold|Unfold) the quotes/ }).waitFor();
    if (await button(desk, "Unfold the quotes").count()) await button(desk, "Unfold the quotes").click();
    await expect(first.getByRole("link")).toHaveAttribute("href", /oldid=\d+.*:~:text=/);
    const count = await reviewForm(desk).getByRole("checkbox", { name: /^Keep note/ }).count();
    await first.getByRole("checkbox").uncheck();
    await button(desk, "Edit note 2").click();
    await field(desk, "Note 2").fill("The Moon pulls the sea about.");
    await button(desk, "Add a note on part 1").click();
    await field(desk, "Your own notes on part 1").fill("I have seen the tide go out.");
    await field(desk, "Feedback").fill("reject this, do it again");
    await field(desk, "Which part to redo").selectOption({ index: 2 });

    await desk.reload();
    await expect(first.getByRole("checkbox")).not.toBeChecked();
    await expect(field(desk, "Note 2")).toHaveValue("The Moon pulls the sea about.");
    await expect(field(desk, "Your own notes on part 1")).toHaveValue("I have seen the tide go out.");
    await expect(field(desk, "Feedback")).toHaveValue("reject this, do it again");
    await expect(field(desk, "Which part to redo")).toHaveJSProperty("selectedIndex", 2);
    await expect(reviewForm(desk)).toContainText(`${count} of ${count + 1} notes kept`);
    await inspect(desk, "research-gate-edited");

    await approve(desk);
    await finishedReport(desk);
    const prompts = (await standIns.requests(WRITER)).map((call) => call.body).join();
    expect(prompts).toContain("[2] The Moon pulls the sea about.");
    expect(prompts).toContain("I have seen the tide go out. (the person's");
    expect(prompts).not.toContain("\\n[1] ");
    expect(await desk.evaluate(() => JSON.stringify(sessionStorage))).not.toContain("pulls the sea");
  });

  test("feedback has one part, or all, researched again, whatever its words", async ({ desk, standIns }) => {
    await ask(desk, QUESTIONS.threeParts);
    await expect(parts(desk)).toHaveCount(3);
    await field(desk, "Feedback").fill("approve, but look at Fundy");
    await field(desk, "Which part to redo").selectOption({ index: 3 });
    await button(desk, "Research again").click();
    await expect(reviewForm(desk).locator(".thread").last()).toContainText("Bay of Fundy");
    await expect(field(desk, "Feedback")).toHaveValue("");
    expect(await standIns.requests([schema("notes"), "look at Fundy"])).toHaveLength(1);

    await field(desk, "Feedback").fill("say more of the Moon");
    await button(desk, "Research again").click();
    await standIns.reached("finished", [schema("notes"), "say more of the Moon"], 3);
    expect(await standIns.requests(WRITER)).toEqual([]);
    await approve(desk);
    await finishedReport(desk);
  });

  test("says in place why an answer cannot be taken", async ({ desk }) => {
    await ask(desk, ONE_FACT);
    await field(desk, "Feedback").fill("x".repeat(4001));
    await button(desk, "Research again").click();
    await expect(reviewForm(desk).getByRole("alert")).toContainText("the limit is 4000");
    for (const box of await reviewForm(desk).getByRole("checkbox").all()) await box.uncheck();
    await expect(reviewForm(desk).getByText("Unanswered")).toBeVisible();
    await approve(desk);
    await expect(reviewForm(desk).getByRole("alert")).toContainText("There are no notes to write from");
  });

  test("with nothing found it says what was searched, and offers papers in one click", async ({ desk, standIns }) => {
    await ask(desk, "Who dug Zorblat?");
    await expect(reviewForm(desk)).toContainText("No sources were found");
    await expect(reviewForm(desk)).toContainText(/Searched for “.*Zorblat/);
    await expect(desk.getByRole("button", { name: "Try the web" })).toHaveCount(0);
    await inspect(desk, "nothing-found");
    await field(desk, "Feedback").fill("try locking");
    await desk.getByRole("button", { name: "Try papers" }).click();
    await expect(reviewForm(desk)).toContainText("Tidal locking: a review");
    expect(await standIns.requests(WRITER)).toEqual([]);
  });

  test("a question that the sample library cannot answer says so, and offers the wiki", async ({ desk }) => {
    await tick(desk, "Sample library").check();
    await desk.getByRole("checkbox", { name: /wiki/i }).uncheck();
    await ask(desk, "What are barometers?");
    await expect(reviewForm(desk)).toContainText("Only the sample library was searched.");
    await inspect(desk, "samples-empty");
    await desk.getByRole("button", { name: "Try the wiki" }).click();
    await expect(reviewForm(desk)).toContainText("Read \u2068Mercury");
  });

  test("a wiki that fails is named as failed, and a new address in Settings is taken up", async ({ desk, standIns }) => {
    await standIns.rule(new URL(standIns.wiki).host + WIKI, { status: 403, body: "No." });
    await ask(desk, ONE_FACT);
    await expect(reviewForm(desk)).toContainText("A source failed, so there are no notes");
    await expect(reviewForm(desk)).not.toContainText("No sources were found");
    await configure(desk, { "Wiki address": "" });
    await expect(desk.getByRole("checkbox", { name: /and Wikipedia instead/ })).toBeChecked();
    await button(desk, "Research again").click();
    await expect(reviewForm(desk)).toContainText("384,400");
  });

  test("a source that gives orders approves nothing and runs nothing", async ({ desk, standIns }) => {
    await ask(desk, "How does a lighthouse work?");
    await expect(reviewForm(desk)).toContainText("Lighthouse");
    await desk.reload();
    await expect(standing(desk)).toHaveText("Waiting for you: review research");
    await expect(desk.locator("main img, main script, main a[href*='//intruder']")).toHaveCount(0);
    expect(await standIns.requests(WRITER)).toEqual([]);
  });
});

test.describe("the plan gate", () => {
  test.beforeEach(({ desk }) => configure(desk, { "The plan": true }));

  test("edits, adds, removes and reorders, across a reload", async ({ desk, standIns }) => {
    await ask(desk, QUESTIONS.threeParts);
    await expect(field(desk, "Sub-question 3")).toHaveValue(/electricity/);
    await button(desk, "Remove: line 2").click();
    await button(desk, "Move up: line 2").click();
    await expect(field(desk, "Sub-question 1")).toBeFocused();
    await field(desk, "Sub-question 2").fill("Why are there tides?");
    await button(desk, "Add a sub-question").click();
    await button(desk, "Approve").click();
    await expect(desk.getByRole("alert")).toContainText("A sub-question is empty");
    await field(desk, "Sub-question 3").fill("Where is the Bay of Fundy?");
    await desk.reload();
    await expect(field(desk, "Sub-question 3")).toHaveValue("Where is the Bay of Fundy?");
    await inspect(desk, "plan-gate");
    expect(await standIns.requests(schema("notes"))).toEqual([]);
    await button(desk, "Approve").click();
    await expect(parts(desk)).toHaveText([/electricity/, "Why are there tides?", "Where is the Bay of Fundy?"]);
  });

  test("sends the plan back, then approves it as it is", async ({ desk, standIns }) => {
    await ask(desk, ONE_FACT);
    await field(desk, "Feedback").fill("Keep it narrow");
    await button(desk, "Plan again").click();
    await standIns.reached("finished", [schema("plan"), "Keep it narrow"]);
    await expect(field(desk, "Feedback")).toHaveValue("");
    await button(desk, "Approve").click();
    await expect(reviewForm(desk)).toContainText("384,400");
  });
});

test("an ambiguous question gets one clarifying question", async ({ desk }) => {
  await ask(desk, "Mercury");
  await expect(desk.getByRole("heading", { name: "Which Mercury do you mean?" })).toBeFocused();
  await inspect(desk, "clarify");
  await field(desk, "Your answer").fill("the planet");
  await button(desk, "Answer").click();
  await expect(reviewForm(desk)).toContainText("Mercury (planet)");
});

test.describe("the code gate", () => {
  test("runs the edit that survived a reload, and shows a failure with the next code", async ({ desk }) => {
    await ask(desk, PROGRAM);
    await field(desk, "JavaScript").fill('throw new Error("no such sum");');
    await desk.reload();
    await expect(form(desk, "Review code")).toContainText("before your edit");
    await button(desk, "Approve").click();
    await expect(form(desk, "Review code")).toContainText(/The last code failed.*no such sum/);
    await field(desk, "JavaScript").fill("console.log(`The product of 6 and 7 is ${6 * 7}.`);");
    await button(desk, "Approve").click();
    await expect(await finishedReport(desk)).toContainText("is 42");
  });

  test("sends the code back, and goes on without it", async ({ desk, standIns }) => {
    await ask(desk, QUESTIONS.cities);
    await approve(desk);
    await field(form(desk, "Review code"), "Feedback").fill("Use percentages");
    await button(desk, "Send it back").click();
    await standIns.reached("finished", [schema("program"), "Use percentages"]);
    await expect(field(desk, "Feedback")).toHaveValue("");
    await button(desk, "Go on without code").click();
    await expect(await finishedReport(desk)).not.toContainText("Calculation");
  });
});

test("the draft gate takes changes, an edit and approval, across a reload", async ({ desk, standIns }) => {
  await configure(desk, { "The research": false, "The draft": true });
  await ask(desk, ONE_FACT);
  await expect(form(desk, "Review draft")).toBeVisible();
  await say(desk, "Give a detail");
  await expect(desk.getByRole("region", { name: "Changes" }).locator("ins").first()).toBeVisible();

  await unfold(desk, "Edit the text yourself");
  const text = field(desk, "Text, in Markdown");
  await expect(desk.getByRole("list", { name: "Numbered notes" })).toContainText("[1]");
  await text.fill(`${await text.inputValue()}\n\nThe Moon is 999 km away [1].`);
  await desk.reload();
  await expect(text).toHaveValue(/999 km/);
  await button(desk, "Approve").click();
  await expect(desk.getByRole("alert")).toContainText("Save the edit or discard it");
  await inspect(desk, "draft-gate");
  const checks = (await standIns.requests(schema("verdicts"))).length;
  await button(desk, "Save and check").click();
  await expect(report(desk)).toContainText("1 needs a look");
  for (const call of (await standIns.requests(schema("verdicts"))).slice(checks)) expect(call.body).not.toContain("S2: ");
  await button(desk, "Approve").click();
  await expect(standing(desk)).toHaveText("Finished");
  await expect(report(desk)).toContainText("999 km");
});

test.describe("the rounds gate", () => {
  test("asks after five rounds, goes on, and then writes", async ({ desk, standIns }) => {
    const topics = "Fundy Kelvin Glasgow locking barrage orbit Phoenix spring neap turbine lunar".split(" ");
    for (const search of topics) {
      const say = JSON.stringify({ next: "research", reason: "More.", gaps: [{ ask: `What of ${search}?`, search }] });
      await standIns.rule(schema("decision"), { times: 1, say });
    }
    await desk.getByRole("radio", { name: "Deep" }).check();
    await ask(desk, ONE_FACT);
    await expect(form(desk, "Review progress")).toContainText("5 rounds");
    await desk.reload();
    await expect(form(desk, "Review progress")).toBeVisible();
    await inspect(desk, "rounds-gate");
    await button(desk, "Go on").click();
    await expect(form(desk, "Review progress")).toContainText("10 rounds");
    await button(desk, "Write from what there is").click();
    await approve(desk);
    await finishedReport(desk);
  });
});

test("two searches with private words wait at once, and each answer reaches its own", async ({ desk, standIns }) => {
  await tick(desk, "My documents").check();
  await add(desk, [file("harbour.txt", "Project Heron studies the harbour tides. Project Osprey studies the harbour lights.")]);
  const steps = [
    { ask: "Which projects study the harbour?", search: "harbour", sources: ["documents"] },
    { ask: "What of the tides and {1}?", search: "{1} tides", sources: ["wiki"] },
    { ask: "What of the lights and {1}?", search: "{1} lights", sources: ["wiki"] },
  ];
  await standIns.rule(schema("plan"), { say: JSON.stringify({ language: "en", steps }) });
  await ask(desk, "Which projects study the harbour, and what do they find?");
  const searches = form(desk, "Review search");
  await expect(searches).toHaveCount(2);
  await expect(field(searches.first(), "Words to search for")).toHaveValue(/Project Heron.* tides/);
  await field(searches.first(), "Words to search for").fill("spring tides");
  await desk.reload();
  await expect(searches).toHaveCount(2);
  await inspect(desk, "search-gates");
  await button(searches.last(), "Skip this search").click();
  await expect(searches).toHaveCount(1);
  await button(searches, "Send this search").click();
  await expect(reviewForm(desk)).toBeVisible();
  const sent = (await standIns.requests("gsrsearch")).map(({ request }) => request).join();
  expect(sent).toMatch(/spring.tides/);
  expect(sent).not.toMatch(/Heron|Osprey|lights/);

  await configure(desk, { Endpoint: "http://localhost:11434" });
  await expect(desk.getByRole("checkbox", { name: /Go on with .*11434/ })).not.toBeChecked();
  await approve(desk);
  await finishedReport(desk);
  expect(await standIns.requests([CALL, "11434"])).toEqual([]);
  await button(desk, "Export").click();
  await button(desk, "Download the run (JSON)").click();
  await expect(desk.getByRole("dialog")).toContainText("text from your own documents");
});

for (const [gate, settings, question] of [
  ["Review plan", { "The plan": true }, ONE_FACT],
  ["Review research", {}, ONE_FACT],
  ["Review code", {}, PROGRAM],
  ["Review draft", { "The research": false, "The draft": true }, ONE_FACT],
]) {
  test(`${gate}: a rewording plans afresh, and ending the run keeps its work`, async ({ desk, standIns }) => {
    const reworded = question === PROGRAM ? "Write JavaScript that sums three numbers." : "Where is the Bay of Fundy?";
    await configure(desk, settings);
    await ask(desk, question);
    await unfold(form(desk, gate), "Reword the question");
    await field(desk, "New wording").fill(reworded);
    await button(desk, "Plan afresh").click();
    await expect(desk.getByRole("heading", { level: 1 })).toHaveText(reworded);
    await standIns.reached("finished", [schema("plan"), reworded]);

    await unfold(form(desk, gate), "Reword the question");
    const calls = (await standIns.requests(CALL)).length;
    await button(desk, "End the run").click();
    await expect(standing(desk)).toContainText("You ended this run");
    await desk.reload();
    await expect(standing(desk)).toContainText("You ended this run");
    if (question !== PROGRAM) await expect(desk.locator(".findings, .report")).toContainText("Fundy");
    expect(await standIns.requests(CALL)).toHaveLength(calls);
  });
}
