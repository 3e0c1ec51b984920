// The browser's only way out: a proxy that leads the real services' addresses to the stand-ins and refuses the rest.
// Playwright's own routing would answer CORS preflights itself and hold back streams.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer, request as forward } from "node:http";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { TLSSocket } from "node:tls";

const SERVICES = /^(openrouter\.ai|[\w-]+\.wikipedia\.org|api\.(tavily|anthropic)\.com|api\.openalex\.org|localhost:(11434|1234))$/;

let certificate;

function selfSigned() {
  const folder = mkdtempSync(join(tmpdir(), "footnote-"));
  // A request waits for this, and an RSA key takes tenths of a second to make.
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=stand-in -keyout key -out cert";
  execFileSync("openssl", request.split(" "), { cwd: folder, stdio: "pipe" });
  const [key, cert] = ["key", "cert"].map((name) => readFileSync(join(folder, name)));
  rmSync(folder, { recursive: true });
  return { key, cert };
}

/** `proxy` is for Playwright's option of that name; `stands(host)` says whether a host leads to the stand-ins. */
export async function startOutside(standIns) {
  const target = { host: "127.0.0.1", port: new URL(standIns.endpoint).port };
  const stands = (host) => SERVICES.test(host) || host === `localhost:${target.port}`;
  const ignore = () => {};

  const server = createServer((request, response) => {
    if (!stands(request.headers.host)) return response.destroy();
    const { method, headers, url: path } = request;
    const onward = forward({ ...target, method, headers, path, agent: false }, (reply) =>
      pipeline(reply, response.writeHead(reply.statusCode, reply.headers), ignore),
    );
    response.on("close", () => onward.destroy());
    request.pipe(onward).on("error", () => response.destroy());
  });
  server.on("connect", (request, socket) => {
    if (!stands(request.url.replace(/:443$/, ""))) return socket.destroy();
    certificate ??= selfSigned();
    socket.on("error", ignore).write("HTTP/1.1 200 OK\r\n\r\n");
    const secure = new TLSSocket(socket, { isServer: true, ...certificate });
    pipeline(secure, connect({ ...target, noDelay: true }), secure, ignore);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    proxy: { server: `http://127.0.0.1:${server.address().port}`, bypass: "<-loopback>,127.0.0.1" },
    stands,
    close: () => server.close().closeAllConnections(),
  };
}
