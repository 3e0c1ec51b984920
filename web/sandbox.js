// Runs one piece of code in QuickJS. src/browser/sandbox.rs sets the caps, keeps the time and words the outcome.

/** @typedef {import("quickjs-emscripten-core").QuickJSContext} Context */
/** @typedef {{ code: string, inputs: string, memory: number, stack: number, output: number }} Job */
/** @typedef {{ printed: string } | { thrown: string } | "output" | "memory" | "unfinished"} Outcome */

const WASM_PAGE = 65536;
const INITIAL_PAGES = 256;
/** JS_EVAL_FLAG_ASYNC: allows a top-level `await`, and gives a promise of `{ value }`. */
const TOP_LEVEL_AWAIT = 1 << 7;

/**
 * The library's modules import each other by package name, which a worker cannot resolve. Its CommonJS build can be
 * handed its one dependency.
 * @param {string} address
 * @param {unknown} [dependency]
 * @returns {unknown}
 */
function loadCommonJs(address, dependency) {
  const module = { exports: {} };
  Object.assign(self, { module, require: () => dependency });
  importScripts(address);
  return module.exports;
}

/** @param {WebAssembly.Memory} wasmMemory */
async function loadInterpreter(wasmMemory) {
  const folder = "./vendor/quickjs";
  const core = /** @type {typeof import("quickjs-emscripten-core")} */ (
    loadCommonJs(`${folder}/core/index.js`, loadCommonJs(`${folder}/types/index.js`))
  );
  /** @type {import("quickjs-emscripten-core").QuickJSSyncVariant} */
  const variant = {
    type: "sync",
    importFFI: async () => (await import(`${folder}/ffi.mjs`)).QuickJSFFI,
    importModuleLoader: () => import(`${folder}/emscripten-module.browser.mjs`),
  };
  return (await core.newQuickJSWASMModuleFromVariant(core.newVariant(variant, { wasmMemory }))).newContext();
}

/**
 * Runs inside the interpreter, which is given this function's text and so none of this file's scope.
 * @param {() => string} nextLine of the inputs, as `Sandbox::run` in src/ports.rs describes them; empty after the last
 * @param {(kind: string, key: number) => void} noteRead
 * @param {(text: string) => void} print
 * @param {(text: string) => void} fail
 * @returns {(evaluation: Promise<{ value: unknown }>) => Promise<void>}
 */
function prelude(nextLine, noteRead, print, fail) {
  /** @type {{ notes: Record<string, string>, tables: object[] }} */
  const inputs = JSON.parse(nextLine());
  const rows = inputs.tables.map(() => /** @type {object[]} */ ([]));
  for (let line = nextLine(); line; line = nextLine()) {
    const [index, ...more] = JSON.parse(line);
    rows[index]?.push(...more);
  }
  /** @type {(holder: object, name: string, value: unknown, kind: string, key: number) => void} */
  const watched = (holder, name, value, kind, key) => {
    let isRead = false;
    const get = () => {
      if (!isRead) noteRead(kind, key);
      isRead = true;
      return value;
    };
    const set = (/** @type {unknown} */ other) => {
      value = other;
    };
    Object.defineProperty(holder, name, { get, set, enumerable: true });
  };
  inputs.tables.forEach((table, index) => watched(table, "rows", rows[index], "tables", index));
  Object.entries(inputs.notes).forEach(([number, text]) => watched(inputs.notes, number, text, "notes", Number(number)));
  /** @type {(key: string, value: unknown) => unknown} */
  const plain = (_, value) => {
    if (value instanceof Map) return Object.fromEntries(value);
    if (value instanceof Set) return [...value];
    const lostInJson = typeof value === "bigint" || (typeof value === "number" && !Number.isFinite(value));
    return lostInJson || value instanceof Error ? String(value) : value;
  };
  /** @param {unknown} value */
  const show = (value) =>
    typeof value !== "object" || value instanceof Error ? String(value) : JSON.stringify(value, plain);
  let silent = true;
  /** @param {unknown[]} values */
  const log = (...values) => {
    silent = false;
    print(`${values.map(show).join(" ")}\n`);
  };
  const console = { log, info: log, warn: log, error: log, debug: log, table: log };
  Object.assign(globalThis, { console, inputs });
  return async (evaluation) => {
    try {
      const value = await (await evaluation).value;
      if (silent && value !== undefined) log(value);
    } catch (error) {
      const line = error instanceof Error && /code\.js:(\d+)/.exec(error.stack ?? "");
      fail(line ? `${show(error)} (line ${line[1]})` : show(error));
    }
  };
}

/**
 * Only the first outcome counts: the page ends this worker on hearing it, so code cannot catch a cap and go on.
 * @param {Context} context
 * @param {Job} job
 * @param {Record<string, number[]>} read gains the tables and notes that the code reads
 * @param {(outcome: Outcome) => void} finish
 */
function run(context, job, read, finish) {
  const lines = job.inputs.split("\n").values();
  const nextLine = context.newFunction("nextLine", () => context.newString(lines.next().value ?? ""));
  const noteRead = context.newFunction("noteRead", (kind, key) => {
    read[context.getString(kind)]?.push(context.getNumber(key));
  });
  let printed = "";
  const print = context.newFunction("print", (text) => {
    if (printed.length > job.output) return;
    printed += context.getString(text);
    if (printed.length > job.output) finish("output");
  });
  const fail = context.newFunction("fail", (text) => finish({ thrown: context.getString(text).slice(0, job.output) }));
  context.runtime.setMaxStackSize(job.stack);
  const prepare = context.evalCode(`(${prelude})`, "prelude.js").unwrap();
  const watch = context.callFunction(prepare, context.undefined, nextLine, noteRead, print, fail).unwrap();
  self.postMessage(["progress", "started"]);
  const evaluation = context.evalCode(job.code, "code.js", TOP_LEVEL_AWAIT);
  if (evaluation.error) {
    const { name, message, lineNumber } = context.dump(evaluation.error);
    return finish({ thrown: `${name}: ${message} (line ${lineNumber})` });
  }
  const watched = context.callFunction(watch, context.undefined, evaluation.value).unwrap();
  context.runtime.executePendingJobs().unwrap();
  finish(context.getPromiseState(watched).type === "fulfilled" ? { printed } : "unfinished");
}

/** @param {Job} job */
async function serve(job) {
  // The interpreter's own count misses most allocations in this build, so the size of its wasm memory is the cap.
  const memory = new WebAssembly.Memory({ initial: INITIAL_PAGES, maximum: job.memory / WASM_PAGE });
  const context = await loadInterpreter(memory);
  const read = { tables: [], notes: [] };
  /** @param {Outcome} outcome */
  const finish = (outcome) => {
    // With no room left even for an error, QuickJS throws null or just stops.
    const full = memory.buffer.byteLength > 0.9 * job.memory && !Object.hasOwn(Object(outcome), "printed");
    self.postMessage(["done", JSON.stringify({ end: full && outcome !== "output" ? "memory" : outcome, ...read })]);
  };
  try {
    run(context, job, read, finish);
  } catch (error) {
    finish({ thrown: String(error) });
  }
}

self.addEventListener("message", ({ data: [text, inputs] }) =>
  serve({ ...JSON.parse(text), inputs: new TextDecoder().decode(inputs) }).catch(reportError),
);
self.postMessage(["ready"]);
