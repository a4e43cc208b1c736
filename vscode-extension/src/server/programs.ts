import { spawn } from "node:child_process";
import { access, constants, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";
import { createInterface } from "node:readline";
import type { LogOutputChannel } from "vscode";

export const isWindows = process.platform === "win32";

/** Never a workspace folder: programs read settings and modules from the folder that they start in. */
export const neutralFolder = homedir();

export async function isExecutable(file: string): Promise<boolean> {
  try {
    await access(file, constants.X_OK);
    return (await stat(file)).isFile();
  } catch {
    return false;
  }
}

/** Skips relative entries, which would let a workspace supply the program. */
export async function findOnPath(name: string): Promise<string | undefined> {
  for (const folder of (process.env.PATH ?? "").split(delimiter).filter(isAbsolute)) {
    const file = join(folder, isWindows ? `${name}.exe` : name);
    if (await isExecutable(file)) return file;
  }
  return undefined;
}

/** Runs a program with no shell, and logs what it prints, but for the lines that `takes` returns true for. */
export function succeeds(
  program: string,
  args: string[],
  log: LogOutputChannel,
  takes: (line: string) => boolean = () => false,
): Promise<boolean> {
  log.info(`Running ${program} ${args.join(" ")}`);
  return new Promise((resolve) => {
    const child = spawn(program, args, { cwd: neutralFolder, stdio: ["ignore", "pipe", "pipe"], windowsHide: true });
    for (const input of [child.stdout, child.stderr]) {
      createInterface({ input }).on("line", (line) => takes(line) || log.info(`  ${line}`));
    }
    child.on("error", (error) => {
      log.warn(error.message);
      resolve(false);
    });
    child.on("close", (status) => resolve(status === 0));
  });
}
