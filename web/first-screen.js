// Runs the first screen of index.html until the WebAssembly arrives, then hands over what the person did there.

/** Where `src/ui/state/drafts.rs` keeps a half-typed question. */
const DRAFT = "footnote:draft/question";
const SETTINGS_OR_KEY = /^footnote:(settings|key)\//;
const QUESTION_ROUTE = /^#?\/?$/;
/** Safari ends a composition before the Enter that confirms it, and marks that key press only with this code. */
const INPUT_METHOD_KEY = 229;
const POLL_MS = 30;

/** The controls that work before the hand-over. These selectors also find their twins on the live screen. */
const QUESTION = ".composer textarea";
const KEY = ".first-run input[type=password]";
const START = ".launch .primary";

const screen = /** @type {HTMLElement} */ (document.getElementById("first-screen"));
const part = (/** @type {string} */ selector) => /** @type {HTMLInputElement} */ (screen.querySelector(selector));
const twin = (/** @type {string} */ selector) => /** @type {HTMLInputElement | null} */ (document.querySelector(selector));
const pause = (/** @type {number} */ delay) => new Promise((resolve) => setTimeout(resolve, delay));

let isComposing = false;
let isStartPressed = false;

/** @param {boolean} isPressed */
function setStartPressed(isPressed) {
  isStartPressed = isPressed;
  part(".launch .spinner").hidden = !isPressed;
  part(".launch .keyless").hidden = isPressed;
  part(".launch [role=status]").textContent = isPressed ? "The research starts as soon as Footnote has loaded." : "";
}

function followRoute() {
  screen.classList.toggle("elsewhere", !QUESTION_ROUTE.test(location.hash));
  setStartPressed(false);
}

/** @param {() => void} use */
function withStorage(use) {
  try {
    use();
  } catch {
    // Storage is blocked or full. What is typed is still handed over.
  }
}

/** Replaces this screen with the live one, which has been drawn out of sight. */
export async function handOver() {
  // A swap would cut short a word that is being composed, or lose a click whose button is still down.
  while (isComposing || screen.matches(":active")) await pause(POLL_MS);
  const focused = [QUESTION, KEY, START].find((selector) => part(selector) === document.activeElement);
  removeEventListener("hashchange", followRoute);
  screen.remove();
  [QUESTION, KEY].forEach(retype);
  if (focused) twin(focused)?.focus({ preventScroll: true });
  if (!isStartPressed) return;
  // The live screen first takes in what was typed.
  await pause(0);
  twin(START)?.click();
}

/** @param {string} selector */
function retype(selector) {
  const [early, live] = [part(selector), twin(selector)];
  if (!live || early.value === early.defaultValue) return;
  live.value = early.value;
  live.setSelectionRange(early.selectionStart, early.selectionEnd);
  for (const type of ["focusin", "input", "change"]) live.dispatchEvent(new Event(type, { bubbles: true }));
}

export function showFailure() {
  setStartPressed(false);
  part(START).disabled = true;
  part("#opening").hidden = true;
  part("[role=alert]").hidden = false;
}

withStorage(() => {
  part(QUESTION).defaultValue = sessionStorage.getItem(DRAFT) ?? localStorage.getItem(DRAFT) ?? "";
  const stored = [...Object.keys(localStorage), ...Object.keys(sessionStorage)];
  // The HTML shows the default choices, and its key field is for the default endpoint.
  screen.classList.toggle("returning", stored.some((name) => SETTINGS_OR_KEY.test(name)));
});
followRoute();
addEventListener("hashchange", followRoute);
screen.addEventListener("compositionstart", () => (isComposing = true));
screen.addEventListener("compositionend", () => (isComposing = false));
// A change after Start takes it back, so that a half-edited question is never asked.
screen.addEventListener("input", () => setStartPressed(false));
part(QUESTION).addEventListener("input", () => withStorage(() => sessionStorage.setItem(DRAFT, part(QUESTION).value)));
part(QUESTION).addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === INPUT_METHOD_KEY) return;
  event.preventDefault();
  part(START).click();
});
part(START).addEventListener("click", () => setStartPressed(true));
part(START).disabled = false;
