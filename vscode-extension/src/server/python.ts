import { rm } from "node:fs/promises";
import { join } from "node:path";
import { type LogOutputChannel, Uri } from "vscode";
import { pythonFor, thisMachine } from "./machine";
import { SetupProblem } from "./problem";
import { findOnPath, isWindows, succeeds } from "./programs";

const VERSIONS = ["3.14", "3.13", "3.12", "3.11"];
const PYTHONS: [name: string, ...flags: string[]][] = [
  ["python3"],
  ["python"],
  ...VERSIONS.map((version): [string, ...string[]] => (isWindows ? ["py", `-V:${version}`] : [`python${version}`])),
];
const UV_INSTALL_PAGE = "https://docs.astral.sh/uv/getting-started/installation/";

export function programIn(environment: string, name: string): string {
  return join(environment, isWindows ? `Scripts/${name}.exe` : `bin/${name}`);
}

/** Makes an empty environment in `folder`, from a Python in which the script `suitable` succeeds. */
export async function createEnvironment(
  folder: string,
  uv: string | undefined,
  suitable: string,
  log: LogOutputChannel,
): Promise<void> {
  let lastWords = "";
  const create = async (program: string, ...args: string[]) => {
    await rm(folder, { recursive: true, force: true });
    return succeeds(program, [...args, folder], log, (line) => {
      if (line.trim() && !line.trim().startsWith("hint:")) lastWords = line.trim();
      return false;
    });
  };
  const isSuitable = (python: string, ...flags: string[]) => succeeds(python, [...flags, "-I", suitable], log);

  const { request, name } = pythonFor(thisMachine());
  let problem = `Dowse needs uv, or ${name}. Install uv, then try again.`;
  if (uv) {
    const isMade = await create(uv, "venv", "--no-project", "--python", request);
    if (isMade && (await isSuitable(programIn(folder, "python")))) return;
    const reason = isMade ? "the Python that it chose has no wheels" : lastWords;
    problem = `uv could not make an environment with ${name} (${reason}).`;
  }
  for (const [program, ...flags] of PYTHONS) {
    const python = await findOnPath(program);
    if (!(python && (await isSuitable(python, ...flags)))) continue;
    if (await create(python, ...flags, "-I", "-m", "venv", ...(uv ? ["--without-pip"] : []))) return;
    // Debian and Ubuntu ship this part of Python apart.
    problem = (await succeeds(python, [...flags, "-I", "-c", "import ensurepip"], log))
      ? `Python could not create an environment (${lastWords}).`
      : "Python could not create an environment. Install uv or the python3-venv package, then try again.";
  }
  const getUv = { title: "Get uv", command: "vscode.open", args: [Uri.parse(UV_INSTALL_PAGE)] };
  throw new SetupProblem(problem, uv ? undefined : getUv);
}
