// The page's side of the service worker. A new release waits until a tab starts with no other tab open.

const stamped = document.querySelector("meta[name=release]")?.getAttribute("content");

/** How long the page holds back for a new release, before it opens the old one meanwhile. */
const PATIENCE = 3000;
/** Chromium can stall a switch that is asked for while the page is still loading its icon and manifest. */
const SETTLING = 500;

/** Lets a waiting release take over if this tab is alone. The page then reloads, however late that happens. */
export async function switchRelease() {
  const waiting = (await registration("getRegistration"))?.waiting;
  if (!waiting) return;
  navigator.serviceWorker.addEventListener("controllerchange", () => location.reload());
  const { port1, port2 } = new MessageChannel();
  setTimeout(() => waiting.postMessage(null, [port2]), SETTLING);
  await new Promise((resolve) => {
    port1.onmessage = ({ data: alone }) => alone || resolve(undefined);
    setTimeout(resolve, PATIENCE);
  });
}

/** Installs this release for offline use, and raises `release-waiting` on the window when a newer one is ready. */
export async function watchReleases() {
  const registered = await registration("register");
  if (!registered) return;
  const tell = () => registered.waiting && registered.active && dispatchEvent(new Event("release-waiting"));
  const follow = () => registered.installing?.addEventListener("statechange", tell);
  registered.addEventListener("updatefound", follow);
  follow();
  tell();
}

/**
 * Nothing where service workers are missing or blocked: the page then works online only.
 * @param {"register" | "getRegistration"} method
 */
async function registration(method) {
  try {
    const found = stamped ? await navigator.serviceWorker[method]("service-worker.js") : undefined;
    // Another app may have a worker further up the path.
    return found?.scope === new URL(".", import.meta.url).href ? found : undefined;
  } catch {
    return undefined;
  }
}
