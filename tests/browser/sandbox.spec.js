// Code that the person approves, run by the real interpreter in its worker.
import { WRITER } from "./run-steps.js";
import { ask, button, expect, field, finishedReport, test } from "./support/index.js";

async function run(page, code) {
  await ask(page, "Write JavaScript that sums two numbers.");
  await field(page, "JavaScript").fill(code);
  await button(page, "Approve").click();
}

const FAILURES = [
  ["loops for ever", "for (;;) try { for (;;); } catch {}", "ran for more than 2 seconds"],
  ["backtracks for ever", "/(a+)+$/.test('a'.repeat(60) + '!')", "ran for more than 2 seconds"],
  ["allocates without end", "const all = []; for (;;) all.push(new ArrayBuffer(1e6));", "more than 128 MB of memory"],
  [
    "fills its memory with small objects after printing",
    "console.log(1); const all = [new ArrayBuffer(115e6)]; for (;;) all[0] = { next: all[0] };",
    "more than 128 MB of memory",
  ],
  ["waits for ever", "console.log(1); await new Promise(() => {});", "a promise that nothing settles"],
  [
    "prints 100 MB",
    "for (let i = 0; i < 100; i++) try { console.log('x'.repeat(1e6)); } catch {}",
    "printed more than",
  ],
  ["recurses without end", "const down = () => down() + 1; down();", "too many levels deep"],
  [
    "calls fetch",
    "async function main() { await fetch('data.json'); } main();",
    "used fetch. It runs as plain JavaScript",
  ],
  ["imports a module", "await import('./data.json');", "could not load module"],
  ["does not parse", "const a = 1;\nconst = 2;", /SyntaxError.*\(line 2\)/],
  ["throws", "console.log(1);\nnull.length;", /TypeError.*\(line 2\)/],
  ["gives no result", "const sum = 1 + 2;", "printed nothing"],
];

for (const [what, code, message] of FAILURES) {
  test(`code that ${what} ends with a message, no request and no worker left`, async ({ desk, context }) => {
    const requested = [];
    context.on("request", (request) => requested.push(request.url()));
    await run(desk, code);
    await expect(desk.getByRole("form", { name: "Review code" })).toContainText(message);
    await expect.poll(() => desk.workers().length).toBe(0);
    expect(requested.join()).toContain("emscripten-module.wasm");
    expect(requested.join()).not.toContain("data.json");
  });
}

test("code sees nothing of the page, and its last value is printed with nothing lost", async ({ desk, standIns }) => {
  const names = "fetch XMLHttpRequest WebSocket importScripts postMessage self window indexedDB require std os";
  await run(
    desk,
    `const reachable = "${names}".split(" ").filter((name) => name in Function("return this")());
     await null;
     ({ reachable, inputs: typeof inputs, large: 2n ** 64n, undivided: 0 / 0, ports: new Map([["Brück", 3]]) })`,
  );
  await finishedReport(desk);
  const printed = {
    reachable: [],
    inputs: "object",
    large: "18446744073709551616",
    undivided: "NaN",
    ports: { Brück: 3 },
  };
  const prompts = (await standIns.requests(WRITER)).flatMap(({ body }) => JSON.parse(body).messages);
  expect(prompts.map(({ content }) => content).join()).toContain(JSON.stringify(printed));
});

test("the page answers while code loops for ever", async ({ desk }) => {
  await run(desk, "for (;;);");
  await expect.poll(() => desk.workers().length, { intervals: [20] }).toBe(1);
  const framesWhileItRan = await desk.evaluate(async () => {
    let frames = 0;
    for (; document.querySelector("#standing").textContent === "Running the code"; frames++) await new Promise(requestAnimationFrame);
    return frames;
  });
  expect(framesWhileItRan).toBeGreaterThan(10);
});
