// Looks, in every test, for a key anywhere but in its own store and an Authorization header.
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

export const KEY = "sk-planted-7f3a9c1e5b2d4860";
/** The planted key, and those that sign-in and the tests of Tavily use. */
const ANY_KEY = /sk-planted-|sk-or-v1-[\w-]{16}|tvly-\w{16}/;
/** For a page that a test has frozen or crashed. */
const PATIENCE = 2000;

/** Each store's whole contents as text. */
export const stores = (page) =>
  page.evaluate(async () => {
    const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const records = [];
    for (const { name } of await indexedDB.databases()) {
      const database = await done(indexedDB.open(name));
      for (const store of database.objectStoreNames) {
        records.push(...(await done(database.transaction(store).objectStore(store).getAll())));
      }
      database.close();
    }
    const [local, session] = [localStorage, sessionStorage].map((storage) => JSON.stringify({ ...storage }));
    return { local, session, durable: JSON.stringify(records), page: document.documentElement.outerHTML + location };
  });

const outsideTheKeyStore = (json) => JSON.stringify(Object.entries(JSON.parse(json)).filter(([name]) => !name.startsWith("footnote:key")));

/** Starts watching. The function that it gives lists each place where a key was seen. */
export function watchForLeaks(context) {
  const texts = [];
  const saving = [];
  context.on("console", (message) => texts.push(["the console", message.text()]));
  context.on("request", (request) => {
    const headers = { ...request.headers(), authorization: undefined };
    texts.push([request.url(), JSON.stringify([request.url(), request.postData(), headers])]);
  });
  context.on("page", (page) =>
    page.on("download", (download) => {
      const read = (path) => texts.push([download.suggestedFilename(), readFileSync(path, "utf8")]);
      saving.push(download.path().then(read, () => {}));
    }),
  );
  return async () => {
    await Promise.all(saving);
    for (const tab of context.pages()) {
      const kept = await Promise.race([stores(tab).catch(() => {}), sleep(PATIENCE)]);
      if (!kept) continue;
      const { local, session, durable, page } = kept;
      texts.push(...Object.entries({ local: outsideTheKeyStore(local), session: outsideTheKeyStore(session), durable, page }));
    }
    return texts.filter(([, text]) => ANY_KEY.test(text)).map(([place]) => place);
  };
}
