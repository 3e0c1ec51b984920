/**
 * Runs in the page, so that the driver's own delays are not counted. Starts the typed question, approves the research
 * in the frame that shows it, and ends when the report is checked. Moments are milliseconds since 1970.
 */
export async function stopwatch() {
  const PATIENCE_MS = 180_000;
  const now = () => performance.timeOrigin + performance.now();
  const nameOf = (element) =>
    element.ariaLabel ?? (document.getElementById(element.getAttribute("aria-labelledby")) ?? element).textContent;
  const named = (tag, name, within = document) =>
    [...within.querySelectorAll(tag)].find((element) => nameOf(element).trim() === name);

  const tasks = [];
  const observer = new PerformanceObserver((list) => tasks.push(...list.getEntries()));
  observer.observe({ type: "longtask" });
  const moments = { start: now(), drafts: [] };
  named("button", "Start research").click();

  while (!moments.done) {
    await new Promise(requestAnimationFrame);
    if (now() - moments.start > PATIENCE_MS) throw new Error(`the run did not finish:\n${document.body.innerText}`);
    const [form, report] = [named("form", "Review research"), named("article", "Report")];
    if (form && !moments.gate) {
      moments.gate = now();
      named("button", "Approve", form).click();
    }
    if (!report) continue;
    const text = report.textContent.slice(0, 2000);
    if (text !== moments.drafts.at(-1)?.text) moments.drafts.push({ at: now(), text });
    if (report.ariaBusy !== "true") moments.done = now();
  }
  tasks.push(...observer.takeRecords());
  observer.disconnect();
  return { ...moments, longestTask: Math.max(0, ...tasks.map((task) => task.duration)) };
}
