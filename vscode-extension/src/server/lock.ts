import { rm, stat, utimes, writeFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";

const HEARTBEAT_MS = 1000;
const ABANDONED_MS = 15_000;

/** Runs `work` in one window at a time. The holder keeps touching the file, so a closed window's lock expires. */
export async function withLock<T>(file: string, onWait: () => void, work: () => Promise<T>): Promise<T> {
  while (!(await acquire(file))) {
    onWait();
    await sleep(HEARTBEAT_MS);
  }
  const heartbeat = setInterval(() => utimes(file, new Date(), new Date()).catch(() => {}), HEARTBEAT_MS);
  try {
    return await work();
  } finally {
    clearInterval(heartbeat);
    await rm(file, { force: true });
  }
}

async function acquire(file: string): Promise<boolean> {
  try {
    await writeFile(file, "", { flag: "wx" });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
  }
  const held = await stat(file).catch(() => undefined);
  if (held && Math.abs(Date.now() - held.mtimeMs) > ABANDONED_MS) await rm(file, { force: true });
  return false;
}
