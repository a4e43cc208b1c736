// Puts Dowse's wheel, its pinned dependencies and its licence where the package picks them up.
import { spawnSync } from "node:child_process";
import { copyFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const extension = fileURLToPath(new URL("..", import.meta.url));
const repository = join(extension, "..");
const bundled = join(extension, "bundled");

const pipWheel = ["-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", bundled, repository];
const builders = [
  ["uv", ["build", "--quiet", "--wheel", "--out-dir", bundled, repository]],
  [join(repository, ".venv/bin/python"), pipWheel],
  ["python3", pipWheel],
  ["python", pipWheel],
];

rmSync(bundled, { recursive: true, force: true });
if (!builders.some(([program, args]) => spawnSync(program, args, { stdio: "inherit" }).status === 0)) {
  console.error("Could not build Dowse's wheel. It needs uv, or Python 3.11 to 3.14 with pip.");
  process.exit(1);
}
copyFileSync(join(repository, "requirements.lock"), join(bundled, "constraints.txt"));
copyFileSync(join(repository, "server/dowse/installer/suitable.py"), join(bundled, "suitable.py"));
copyFileSync(join(repository, "LICENSE"), join(extension, "LICENSE"));
