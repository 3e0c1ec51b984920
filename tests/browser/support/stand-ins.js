// Starts the stand-in services and speaks to their controls (tests/stand_ins/socket/control.rs).
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

import { expect } from "@playwright/test";

import { STAND_INS } from "./programs.js";

/** Matches every call to the model. */
export const CALL = "/chat/completions";
/** Matches every request to the wiki. */
export const WIKI = "/w/api.php";
/** Matches the calls that ask for a structured reply of this name, such as `plan`, `notes` or `verdicts`. */
export const schema = (name) => `"name":"${name}"`;

/**
 * Wherever a method takes `matching`, it is a string or a list of strings that must all appear in a request's
 * method, host, path, decoded query or body.
 */
export class StandIns {
  /** @param {string[]} options As for `./x stand-ins`. */
  static async start(options = []) {
    const standIns = new StandIns();
    standIns.process = spawn(STAND_INS, ["--wiki-port", "0", ...options], { stdio: ["ignore", "pipe", "inherit"] });
    await once(standIns.process, "spawn");
    for await (const line of createInterface(standIns.process.stdout)) {
      const [, name, value] = line.match(/^(\w+)=(.*)$/);
      standIns[name] = value;
      if (name === "question") return standIns;
    }
    throw new Error("the stand-ins stopped before they were ready");
  }

  model = "stand-in";

  stop() {
    this.process.kill();
  }

  /**
   * The requests so far, without preflights. Each has `request` ("POST host/path?query"), `headers`, `body`, `status`,
   * `tokens`, `progress` (sending, held, finished or dropped), `written` (the model's words), `arrived` and `ended`.
   */
  async requests(matching = []) {
    const records = await this.#control("requests");
    return records.filter(({ request, body }) => !request.startsWith("OPTIONS") && holdsAll(matching, request, body));
  }

  async preflights() {
    return (await this.#control("requests")).filter(({ request }) => request.startsWith("OPTIONS"));
  }

  /** Waits until `count` matching requests have reached `progress`, and returns them. */
  async reached(progress, matching = [], count = 1) {
    const found = async () => (await this.requests(matching)).filter((record) => record.progress === progress);
    const options = { message: `requests ${progress} that match ${matching}`, intervals: [50] };
    await expect.poll(async () => (await found()).length, options).toBeGreaterThanOrEqual(count);
    return found();
  }

  /**
   * Changes matching replies; the first rule that applies wins.
   * Which: `skip`, `times`. What: `status`, `headers`, `body`, `events`, or `say` for the model's words.
   * How: `holdAfter` or `dropAfter` so many characters, `withoutCors`.
   */
  rule(matching, change) {
    return this.#control("rule", { matching: [matching].flat(), ...change });
  }

  hold(matching, change = {}) {
    return this.rule(matching, { holdAfter: 0, ...change });
  }

  /** Ends the holds that name `matching`, or all of them, and lets the matching requests go on. */
  release(matching = []) {
    return this.#control("release", [matching].flat());
  }

  forgetRules() {
    return this.#control("forget");
  }

  /** Takes `firstTokenMs`, `charactersPerSecond`, `wikiMs` and `serial`. What is left out has no delay. */
  pace(pacing) {
    return this.#control("pacing", pacing);
  }

  /** Saves a new revision of a page, or a new page. */
  editPage(title, wikitext) {
    return this.#control("page", [title, wikitext]);
  }

  async #control(action, body = null) {
    const response = await fetch(new URL(`/control/${action}`, this.endpoint), {
      method: "POST",
      body: JSON.stringify(body),
    });
    const reply = await response.json();
    if (!response.ok) throw new Error(`${action}: ${reply.error.message}`);
    return reply;
  }
}

const holdsAll = (matching, ...texts) => [matching].flat().every((part) => texts.some((text) => text.includes(part)));
