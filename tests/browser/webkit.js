// The main journeys in WebKitGTK, which has Safari's engine, through plain WebDriver.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { createInterface } from "node:readline";

import { expect } from "@playwright/test";

import { testJourneys } from "./support/other-browsers.js";
import { installed } from "./support/programs.js";

/** WebDriver's names for an element's id and for a key. */
const ELEMENT = "element-6066-11e4-a52e-4f735466cecf";
const ESCAPE = "\uE00C";

/** Xvfb has no graphics card, and imitating one is slow. */
const PLAIN_DRAWING = { GDK_BACKEND: "x11", WEBKIT_DISABLE_COMPOSITING_MODE: "1", WEBKIT_SKIA_ENABLE_CPU_RENDERING: "1" };

/** Runs in the page, once it has loaded. WebDriver reports no errors, so they are kept where a reload leaves them. */
function recordErrors() {
  const record = (error) => sessionStorage.setItem("errors", `${sessionStorage.getItem("errors") ?? ""}${error}\n`);
  addEventListener("error", (event) => record(event.message));
  addEventListener("unhandledrejection", (event) => record(event.reason));
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** WebKitGTK has no headless mode, so it gets a display of its own. The browser ends when that does. */
async function startDisplay(context) {
  const server = spawn(installed("Xvfb"), ["-displayfd", "1"], { stdio: ["ignore", "pipe", "inherit"] });
  context.after(() => server.kill());
  for await (const number of createInterface(server.stdout)) return `:${number}`;
  throw new Error("Xvfb stopped before it was ready");
}

/** Starts the driver, and returns a function that sends it a command. */
async function startDriver(context) {
  const port = await freePort();
  const env = { ...process.env, ...PLAIN_DRAWING, DISPLAY: await startDisplay(context) };
  const driver = spawn(installed("WebKitWebDriver"), [`--port=${port}`], { env, stdio: "inherit" });
  context.after(() => driver.kill());

  const address = `http://127.0.0.1:${port}`;
  await expect(() => fetch(`${address}/status`)).toPass({ timeout: 30_000 });
  return async (command, body = {}) => {
    const response = await fetch(`${address}/${command}`, { method: "POST", body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${command}: ${value.error} ${value.message}`);
    return value;
  };
}

testJourneys("WebKit", async (context) => {
  const post = await startDriver(context);
  const { sessionId } = await post("session", { capabilities: {} });
  const send = (command, body) => post(`session/${sessionId}/${command}`, body);
  const evaluate = (script, ...args) => send("execute/sync", { script: `return (${script})(...arguments)`, args });
  async function load(command, body) {
    await send(command, body);
    await evaluate(recordErrors);
  }
  async function sendTo(path, command, body) {
    const element = await send("element", { using: "xpath", value: path });
    return send(`element/${element[ELEMENT]}/${command}`, body);
  }

  return {
    errors: () => evaluate(() => sessionStorage.getItem("errors") ?? ""),
    open: (url) => load("url", { url }),
    reload: () => load("refresh"),
    evaluate,
    click: (path) => sendTo(path, "click"),
    upload: (path, file) => sendTo(path, "value", { text: file }),
    pressEscape() {
      const actions = ["keyDown", "keyUp"].map((type) => ({ type, value: ESCAPE }));
      return send("actions", { actions: [{ type: "key", id: "keyboard", actions }] });
    },
    async fill(path, text) {
      await sendTo(path, "clear");
      await sendTo(path, "value", { text });
    },
  };
});
