import { cpus } from "node:os";

/** What decides whether Dowse's packages have wheels. */
export interface Machine {
  system: string;
  processor: string;
  /** Its version, on a Linux that has it. */
  glibc?: string | undefined;
}

export function thisMachine(): Machine {
  // An editor that runs under Rosetta calls itself x64, but can start Arm programs.
  const isAppleSilicon = process.platform === "darwin" && cpus()[0]?.model.includes("Apple");
  const report = process.platform === "linux" ? process.report.getReport() : {};
  return {
    system: process.platform,
    processor: isAppleSilicon ? "arm64" : process.arch,
    glibc: (report as { header?: { glibcVersionRuntime?: string } }).header?.glibcVersionRuntime,
  };
}

/** Why no Python can run Dowse here, if that is so. */
export function obstacle({ system, processor, glibc }: Machine): string | undefined {
  const lacking = (place: string) =>
    `Dowse cannot run on ${place}, because LanceDB, which it needs, has no build for it.`;
  if (!["linux", "darwin", "win32"].includes(system)) return lacking(system);
  if (!["x64", "arm64"].includes(processor)) return lacking(`this processor (${processor})`);
  if (system === "darwin" && processor === "x64") return lacking("an Intel Mac");
  if (system !== "linux") return undefined;
  if (!glibc) return lacking("a Linux without glibc, such as Alpine");
  return glibc.localeCompare("2.28", "en", { numeric: true }) < 0 ? lacking("a glibc older than 2.28") : undefined;
}

/** The Python that has wheels: as uv is asked for it, and in words. */
export function pythonFor({ system }: Machine): { request: string; name: string } {
  const versions = ">=3.11,<3.15";
  const name = "Python 3.11 to 3.14";
  // Windows on Arm has no wheels of its own, and runs these under emulation.
  if (system === "win32") {
    return { request: `cpython-${versions}-windows-x86_64-none`, name: `an x64 ${name}` };
  }
  if (system === "darwin") {
    return { request: `cpython-${versions}-macos-aarch64-none`, name: `an Arm ${name}` };
  }
  return { request: `cpython${versions}`, name };
}
