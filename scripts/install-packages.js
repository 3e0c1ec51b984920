// Installs the npm packages that package-lock.json names, unless they are already there.
import { spawnSync } from "node:child_process";
import { join } from "node:path";

const cwd = join(import.meta.dirname, "..");
/** @type {(command: string, stdio: import("node:child_process").StdioOptions) => boolean} */
const succeeds = (command, stdio) => spawnSync(command, { cwd, stdio, shell: true }).status === 0;

// Progress goes to stderr, so that stdout holds only the result of the command that asked.
if (!succeeds("npm ls", "ignore") && !succeeds("npm ci --ignore-scripts", ["ignore", 2, 2])) process.exitCode = 1;
