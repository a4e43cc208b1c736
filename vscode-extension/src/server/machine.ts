import { cpus, release } from "node:os";

/** What decides whether Dowse's packages have wheels. */
export interface Machine {
  system: string;
  processor: string;
  /** What wheels are built against: on Linux `musl` or glibc's version, and on macOS Darwin's. It may be unknown. */
  base?: string | undefined;
}

export function thisMachine(): Machine {
  // An editor that runs under Rosetta calls itself x64, but can start Arm programs.
  const isAppleSilicon = process.platform === "darwin" && cpus()[0]?.model.includes("Apple");
  return {
    system: process.platform,
    processor: isAppleSilicon ? "arm64" : process.arch,
    base: process.platform === "linux" ? cLibrary() : release(),
  };
}

function cLibrary(): string | undefined {
  const report: { header?: { glibcVersionRuntime?: string }; sharedObjects?: string[] } | undefined =
    process.report?.getReport();
  const isMusl = report?.sharedObjects?.some((file) => /ld-musl-|libc\.musl-/.test(file));
  return isMusl ? "musl" : report?.header?.glibcVersionRuntime;
}

function isOlder(version: string | undefined, least: string): boolean {
  return !!version && version.localeCompare(least, "en", { numeric: true }) < 0;
}

/** Why no Python can run Dowse here, if that is so. */
export function obstacle({ system, processor, base }: Machine): string | undefined {
  const lacking = (place: string) =>
    `Dowse cannot run on ${place}, because LanceDB, which it needs, has no build for it.`;
  if (!["linux", "darwin", "win32"].includes(system)) return lacking(system);
  if (!["x64", "arm64"].includes(processor)) return lacking(`this processor (${processor})`);
  if (system === "darwin" && processor === "x64") return lacking("an Intel Mac");
  if (system !== "linux") return undefined;
  if (base === "musl") return lacking("a Linux without glibc, such as Alpine");
  return isOlder(base, "2.28") ? lacking("a glibc older than 2.28") : undefined;
}

/** The Python that has wheels: as uv is asked for it, and in words. */
export function pythonFor({ system, base }: Machine): { request: string; name: string } {
  const versions = ">=3.11,<3.15";
  const name = "Python 3.11 to 3.14";
  // Windows on Arm has no wheels of its own, and runs these under emulation.
  if (system === "win32") {
    return { request: `cpython-${versions}-windows-x86_64-none`, name: `an x64 ${name}` };
  }
  // Before macOS 14, which is Darwin 23, onnxruntime has no wheel for Python 3.14.
  if (system === "darwin" && isOlder(base, "23")) {
    return { request: "cpython->=3.11,<3.14-macos-aarch64-none", name: "an Arm Python 3.11 to 3.13" };
  }
  if (system === "darwin") {
    return { request: `cpython-${versions}-macos-aarch64-none`, name: `an Arm ${name}` };
  }
  return { request: `cpython${versions}`, name };
}
