// The page's side of the service worker. A new release waits until a tab starts with no other tab open.

const stamped = document.querySelector("meta[name=release]")?.getAttribute("content");

/** Whether a waiting release has taken over, in which case the page must load again. */
export async function switchRelease() {
  const waiting = (await registration("getRegistration"))?.waiting;
  if (!waiting) return false;
  const switched = new Promise((resolve) => {
    navigator.serviceWorker.addEventListener("controllerchange", () => resolve(true));
    // The old release is better than a page that never opens.
    setTimeout(resolve, 3000, false);
  });
  const { port1, port2 } = new MessageChannel();
  const alone = new Promise((resolve) => (port1.onmessage = ({ data }) => resolve(data)));
  waiting.postMessage(null, [port2]);
  return Promise.race([switched, alone.then((yes) => yes && switched)]);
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
