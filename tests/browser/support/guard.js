// Notes what must never happen in any test: an uncaught error, a panic, a breach of the policy, a stray request.

const BREACH = "Content-Security-Policy violation:";

export class Guard {
  problems = [];
  /** The host of every request that a page or a worker made. */
  hosts = new Set();
  #allowed;

  /** @param {(host: string) => boolean} isSetUp */
  constructor(isSetUp) {
    this.#allowed = [isSetUp];
  }

  /** Accepts requests to a server that the test started itself, or to a host that it expects to be refused. */
  allow(address) {
    this.#allowed.push((host) => host === new URL(address).host);
  }

  /** Removes and returns the problems that a test caused on purpose. */
  take(pattern) {
    const taken = this.problems.filter((problem) => pattern.test(problem));
    this.problems = this.problems.filter((problem) => !taken.includes(problem));
    return taken;
  }

  async watch(context) {
    context.on("weberror", (error) => this.problems.push(`page error: ${error.error().stack || error.error()}`));
    context.on("console", (message) => {
      if (message.text().startsWith(BREACH) || message.text().includes("panicked at")) this.problems.push(message.text());
    });
    context.on("request", (request) => {
      const { protocol, host } = new URL(request.url());
      if (!protocol.startsWith("http")) return;
      this.hosts.add(host);
      if (!this.#allowed.some((allows) => allows(host))) this.problems.push(`stray request: ${request.url()}`);
    });
    await context.addInitScript((breach) => {
      addEventListener("securitypolicyviolation", (event) =>
        console.error(`${breach} ${event.violatedDirective} ${event.blockedURI}`),
      );
    }, BREACH);
  }
}
