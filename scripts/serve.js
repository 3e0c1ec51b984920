// ./x serve. The port is fixed, because a browser keeps runs and settings apart for each port.
import { parseArgs } from "node:util";

import { serveSite } from "./site.js";

try {
  const { port } = parseArgs({ options: { port: { type: "string", default: "8420" } } }).values;
  const { url } = await serveSite({ port: Number(port), path: "/" });
  console.log(`Footnote is at ${url}`);
} catch (error) {
  console.error(`x: ${error.message}\nx: choose a free port with ./x serve --port NUMBER`);
  process.exitCode = 1;
}
