// The other tests are only as good as the guard and the stand-ins, so these show that both can say no.
import { CALL, expect, test } from "./support/index.js";

const call = (page, address, key) =>
  page.evaluate(
    async ([address, key]) => {
      const response = await fetch(`${address}/chat/completions`, {
        method: "POST",
        headers: { "Content-Type": "application/json", ...key },
        body: JSON.stringify({ model: "stand-in", stream: true, messages: [{ role: "user", content: "Hello" }] }),
      });
      return `${response.status} ${await response.text()}`;
    },
    [address, key],
  );

test.beforeEach(({ page }) => page.goto("./"));

test("the guard notes a page error, a breach of the policy and a stray request", async ({ page, guard }) => {
  await page.evaluate(async () => {
    reportError(new Error("on purpose"));
    document.body.append(Object.assign(document.createElement("script"), { text: "document.title = 'ran'" }));
    await fetch("https://stray.example/").catch(() => {});
  });
  await expect.poll(() => guard.problems.length).toBe(3);
  for (const kind of [/on purpose/, /script-src/, /stray\.example/]) expect(guard.take(kind)).toHaveLength(1);
});

test("the real services' addresses lead to the stand-ins, preflights included", async ({ page, standIns }) => {
  await standIns.rule(CALL, { say: "Routed." });
  const attribution = { Authorization: "Bearer key", "X-OpenRouter-Title": "Footnote" };
  expect(await call(page, "https://openrouter.ai/api/v1", attribution)).toContain('"content":"Routed."');
  expect(await call(page, "http://localhost:11434/v1")).toContain("data: [DONE]");
  await expect(call(page, standIns.endpoint, attribution)).rejects.toThrow("Failed to fetch");
  expect(await standIns.preflights()).toHaveLength(3);

  const search = "w/api.php?action=query&list=search&formatversion=2&origin=*&srsearch=";
  const titles = (address) =>
    page.evaluate(async (address) => (await (await fetch(address)).json()).query.search.map((hit) => hit.title), address);
  expect(await titles(`https://ja.wikipedia.org/${search}潮の満ち引きはなぜ起こるのですか`)).toEqual(["潮汐"]);
  expect(await titles(`https://ar.wikipedia.org/${search}ما سبب المد والجزر؟`)).toEqual(["المد والجزر"]);
  expect(await titles(`https://en.wikipedia.org/${search}hot Mercury`)).toEqual(["Mercury", "Mercury (planet)"]);
  expect(await titles(`https://en.wikipedia.org/${search}Moon Zorblat`)).toEqual([]);
});

test("a held stream finishes on release, and counts as dropped if the page leaves", async ({ page, standIns }) => {
  const say = "A reply that is long enough to come in several pieces.";
  await standIns.hold(CALL, { say, holdAfter: 20 });
  const abandoned = call(page, standIns.endpoint).catch(() => {});
  const [{ written }] = await standIns.reached("held");
  expect(written).toBe(say.slice(0, 32));
  await page.reload();
  await abandoned;
  await standIns.reached("dropped");

  const reply = call(page, standIns.endpoint);
  await standIns.reached("held");
  await standIns.release();
  expect(await reply).toContain("data: [DONE]");
  expect(await standIns.reached("finished")).toMatchObject([{ written: say }]);
});
