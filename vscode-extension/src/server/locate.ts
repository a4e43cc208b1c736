import { homedir } from "node:os";
import { isAbsolute } from "node:path";
import { type LogOutputChannel, workspace } from "vscode";
import type { Environment } from "./environment";
import { SetupProblem } from "./problem";
import { findOnPath, isExecutable } from "./programs";

export const PATH_SETTING = "dowse.path";

/** The `dowse` executable: from the user's setting, else from `PATH`, else the extension's own. */
export async function locateServer(
  environment: Environment,
  log: LogOutputChannel,
  report: (step: string) => void,
): Promise<string> {
  // The setting's machine scope keeps a workspace's value out.
  const setting = workspace.getConfiguration().get<unknown>(PATH_SETTING);
  const configured = typeof setting === "string" ? setting.trim() : "";
  log.info(`1. The ${PATH_SETTING} setting: ${configured || "not set"}`);
  if (configured) return checked(configured.replace(/^~(?=[\\/])/, () => homedir()));

  const onPath = await findOnPath("dowse");
  log.info(`2. dowse on PATH: ${onPath ?? "not found"}`);
  if (onPath) return onPath;

  const own = await environment.prepare(report);
  log.info(`3. The extension's own environment: ${own}`);
  return own;
}

async function checked(file: string): Promise<string> {
  if (isAbsolute(file) && (await isExecutable(file))) return file;
  throw new SetupProblem(
    `The ${PATH_SETTING} setting is not the absolute path of an executable. Correct or clear it.`,
    {
      title: "Open Settings",
      command: "workbench.action.openSettings",
      args: [PATH_SETTING],
    },
  );
}
