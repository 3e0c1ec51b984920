// Runs outlive reloads, closed tabs and a killed browser. FOOTNOTE_INTERRUPTIONS=100 sets how many are tried.
import { WRITER } from "./run-steps.js";
import { CALL, QUESTIONS, ask, button, checkedReport, expect, reviewForm, schema, setUp, test } from "./support/index.js";

const RUNS = Number(process.env.FOOTNOTE_INTERRUPTIONS ?? 6);
const RUNS_PER_TEST = 10;
/** A reply that ended this close to the interruption may not have reached the page. */
const IN_TRANSIT_MS = 300;

const interruptions = {
  async reload(page) {
    await page.reload();
    return page;
  },
  async close(page) {
    const [address, next] = [page.url(), await page.context().newPage()];
    await page.close();
    await next.goto(address);
    return next;
  },
  async kill(page, { start, browserProcess }) {
    const [address, closed] = [page.url(), page.context().waitForEvent("close")];
    process.kill(-browserProcess, "SIGKILL");
    await closed;
    const next = await start();
    await next.goto(address);
    return next;
  },
};

async function processOf(page) {
  const session = await page.context().browser().newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  return processInfo.find(({ type }) => type === "browser").id;
}

async function approveIfAsked(page) {
  await expect(reviewForm(page).or(checkedReport(page))).toBeVisible();
  if (await reviewForm(page).isVisible()) await button(reviewForm(page), "Approve").click();
}

for (let first = 0; first < RUNS; first += RUNS_PER_TEST) {
  const count = Math.min(RUNS_PER_TEST, RUNS - first);
  test(`runs ${first + 1} to ${first + count} are interrupted, and none is lost or pays twice`, async ({ otherBrowser, standIns }, info) => {
    test.setTimeout(count * 60_000);
    await standIns.pace({ firstTokenMs: 250, charactersPerSecond: 1500, wikiMs: 60 });
    const start = () => otherBrowser(info.outputPath("profile"));
    let page = await start();
    for (let run = first; run < first + count; run++) {
      await page.goto("./");
      // Settings are in localStorage, which a killed browser may not have written yet.
      await setUp(page, standIns);
      const [earlier, browserProcess] = [(await standIns.requests()).length, await processOf(page)];
      const before = (await standIns.requests(CALL)).length;
      await ask(page, QUESTIONS.threeParts);
      await expect.poll(async () => (await standIns.requests(CALL)).length, { intervals: [20] }).toBeGreaterThan(before);
      // Multiples of the golden ratio spread the moments evenly, and the same way each time.
      const moment = ((run + 1) * 0.618_034) % 1;
      if (moment > 0.5) await approveIfAsked(page);
      await page.waitForTimeout((moment % 0.5) * 3200);

      const sent = (await standIns.requests()).slice(earlier);
      const now = Math.max(...sent.flatMap(({ arrived, ended }) => [arrived, ended ?? 0]));
      const isCall = ({ request }) => request.includes(CALL);
      const finished = sent.filter((call) => isCall(call) && call.progress === "finished" && call.ended < now - IN_TRANSIT_MS);
      const how = Object.keys(interruptions)[run % 3];
      page = await interruptions[how](page, { start, browserProcess });

      await approveIfAsked(page);
      await expect(checkedReport(page), `run ${run} after ${how}`).toContainText(/(\d+) of \1 supported/);
      const later = (await standIns.requests()).slice(earlier + sent.length);
      const repeated = later.filter(({ body }) => finished.some((call) => call.body === body));
      expect(repeated, `run ${run} after ${how}`).toEqual([]);
    }
    await page.goto("./#/history");
    await expect(page.getByRole("main").getByRole("link", { name: QUESTIONS.threeParts })).toHaveCount(count);
  });
}

test("a second tab follows a run without paying, and takes over when the first closes", async ({ desk, standIns }) => {
  await standIns.hold([schema("notes"), "Sub-question: What"]);
  await ask(desk, QUESTIONS.threeParts);
  await standIns.reached("finished", schema("notes"), 2);
  await standIns.reached("held", schema("notes"));
  const second = await desk.context().newPage();
  await second.goto(desk.url());
  await expect(button(second, "Take over")).toBeVisible();
  expect(await standIns.requests(CALL)).toHaveLength(4);

  await standIns.forgetRules();
  await desk.close();
  await expect(reviewForm(second)).toBeVisible();
  expect(await standIns.requests(CALL)).toHaveLength(5);
});

test("a frozen tab is taken over, and sends nothing when it thaws", async ({ desk, standIns }) => {
  await standIns.hold(schema("plan"), { times: 1 });
  await ask(desk, QUESTIONS.threeParts);
  await standIns.reached("held", schema("plan"));
  const second = await desk.context().newPage();
  await second.goto(desk.url());
  const session = await desk.context().newCDPSession(desk);
  await session.send("Debugger.enable");
  await session.send("Debugger.pause");
  await button(second, "Take over").click();
  await expect(reviewForm(second)).toBeVisible();

  await standIns.release();
  await session.send("Debugger.disable");
  await expect(reviewForm(desk)).toBeVisible();
  expect(await standIns.requests(schema("notes"))).toHaveLength(3);
  await button(reviewForm(desk), "Approve").click();
  await expect(checkedReport(second)).toBeVisible();
});

test("going offline pauses a run, and coming back resumes it", async ({ desk, standIns }) => {
  await ask(desk, QUESTIONS.oneFact);
  await expect(reviewForm(desk)).toBeVisible();
  await desk.context().setOffline(true);
  await button(reviewForm(desk), "Approve").click();
  await expect(button(desk, "Resume")).toBeVisible();
  await desk.context().setOffline(false);
  await expect(checkedReport(desk)).toBeVisible();
  expect(await standIns.requests(WRITER)).toHaveLength(1);
});
