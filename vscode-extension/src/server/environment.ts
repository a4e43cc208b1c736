import { createHash } from "node:crypto";
import { mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { type ExtensionContext, type LogOutputChannel, Uri } from "vscode";
import { withLock } from "./lock";
import { SetupProblem } from "./problem";
import { findOnPath, isExecutable, isWindows, succeeds } from "./programs";

const PYTHONS = ["python3", "python", "python3.14", "python3.13", "python3.12", "python3.11", "py"];
const IS_RECENT_PYTHON = "import sys; sys.exit(sys.version_info < (3, 11))";
const UV_INSTALL_PAGE = "https://docs.astral.sh/uv/getting-started/installation/";

type Report = (step: string) => void;

/** The extension's own copy of the server. Its path outlasts updates, because `dowse setup` gives it to agents. */
export class Environment {
  private readonly storage: string;
  private readonly folder: string;
  private readonly bundled: string;
  private readonly constraints: string;
  private readonly stampFile: string;
  private readonly python: string;
  private readonly dowse: string;

  constructor(
    context: ExtensionContext,
    private readonly log: LogOutputChannel,
  ) {
    this.storage = context.globalStorageUri.fsPath;
    this.folder = join(this.storage, "server");
    this.bundled = context.asAbsolutePath("bundled");
    this.constraints = join(this.bundled, "constraints.txt");
    this.stampFile = join(this.folder, "built-from");
    this.python = join(this.folder, isWindows ? "Scripts/python.exe" : "bin/python");
    this.dowse = join(this.folder, isWindows ? "Scripts/dowse.exe" : "bin/dowse");
  }

  /** Builds or updates the environment if need be, and returns its executable. */
  async prepare(report: Report): Promise<string> {
    const wheel = await this.wheel();
    const stamp = createHash("sha256")
      .update(await readFile(wheel))
      .update(await readFile(this.constraints))
      .digest("hex");
    if (await this.isBuiltFrom(stamp)) return this.dowse;

    this.log.info(`Building the extension's own environment in ${this.folder}`);
    await mkdir(this.storage, { recursive: true });
    const onWait = () => report("installing in another window");
    await withLock(join(this.storage, "install.lock"), onWait, async () => {
      if (await this.isBuiltFrom(stamp)) return;
      await rm(this.stampFile, { force: true });
      await this.build(wheel, report);
      await writeFile(this.stampFile, stamp);
    });
    return this.dowse;
  }

  private async wheel(): Promise<string> {
    const name = (await readdir(this.bundled).catch(() => [])).find((file) => file.endsWith(".whl"));
    if (!name) throw new SetupProblem("This build of the extension carries no server. Set dowse.path.");
    return join(this.bundled, name);
  }

  private async isBuiltFrom(stamp: string): Promise<boolean> {
    const built = await readFile(this.stampFile, "utf8").catch(() => "");
    // The interpreter is a link, which breaks when the system's Python is replaced.
    return built === stamp && (await isExecutable(this.python)) && isExecutable(this.dowse);
  }

  private async build(wheel: string, report: Report): Promise<void> {
    report("creating an environment (1/2)");
    const uv = await findOnPath("uv");
    this.log.info(`uv: ${uv ?? "not on PATH"}`);
    if (await isExecutable(this.python)) {
      // A daemon must not go on importing from files that are being replaced.
      await this.run(this.dowse, "daemon", "stop");
    } else {
      await rm(this.folder, { recursive: true, force: true });
    }
    await (uv ? this.createWithUv(uv) : this.createWithPython());

    report("installing packages (2/2)");
    const install = (...args: string[]) =>
      uv
        ? this.run(uv, "pip", "install", "--python", this.python, "--compile-bytecode", ...args)
        : this.run(this.python, "-I", "-m", "pip", "install", "--disable-pip-version-check", "--no-input", ...args);
    // As a URL, because uv splits this option at spaces, as in "Application Support".
    const pins = ["--constraint", pathToFileURL(this.constraints).href];
    // The pins may have no wheels for this platform or Python; the wheel's own bounds still hold without them.
    const installed = (await install(...pins, wheel)) || (await install(wheel));
    // Two builds of the wheel may share a version number.
    if (!(installed && (await install("--force-reinstall", "--no-deps", wheel)))) {
      throw new SetupProblem("Could not install Dowse's packages. Check the network, then try again.");
    }
  }

  private async createWithUv(uv: string): Promise<void> {
    if (!(await this.run(uv, "venv", "--no-project", "--allow-existing", "--python", ">=3.11", this.folder))) {
      throw new SetupProblem("uv found no Python 3.11 or later. Run `uv python install`, then try again.");
    }
  }

  private async createWithPython(): Promise<void> {
    let problem = "Dowse needs uv, or Python 3.11 or later. Install uv, then try again.";
    for (const name of PYTHONS) {
      const python = await findOnPath(name);
      if (!(python && (await this.run(python, "-I", "-c", IS_RECENT_PYTHON)))) continue;
      if (await this.run(python, "-I", "-m", "venv", this.folder)) return;
      problem = "Python could not create an environment. Install uv or the python3-venv package, then try again.";
    }
    throw new SetupProblem(problem, { title: "Get uv", command: "vscode.open", args: [Uri.parse(UV_INSTALL_PAGE)] });
  }

  private run(program: string, ...args: string[]): Promise<boolean> {
    return succeeds(program, args, this.log);
  }
}
