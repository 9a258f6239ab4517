/** Finds and runs other programs. */

import { spawn } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";
import type { OutputChannel } from "vscode";

export const IS_WINDOWS = process.platform === "win32";

/** Takes a full path or a name on PATH. A relative path could lead into the workspace. */
export function findProgram(name: string): string | undefined {
  const path = name.replace(/^~(?=[/\\])/, homedir);
  const folders = (process.env.PATH ?? "").split(delimiter).filter(isAbsolute);
  const places = isAbsolute(path) ? [path] : folders.map((folder) => join(folder, path));
  return places.flatMap((place) => (IS_WINDOWS ? [`${place}.exe`, place] : place)).find(canRun);
}

/** Resolves to whether it succeeded. All that it prints goes to the log. */
export function runProgram(
  [program, ...options]: [string, ...string[]],
  cwd: string,
  log: OutputChannel,
  signal?: AbortSignal,
): Promise<boolean> {
  log.appendLine(`Running ${program} ${options.join(" ")}`);
  const child = spawn(program, options, { cwd, signal, stdio: ["ignore", "pipe", "pipe"] });
  for (const output of [child.stdout, child.stderr]) {
    output.on("data", (data) => log.appendLine(String(data).trimEnd()));
  }
  child.on("error", (error) => log.appendLine(error.message));
  return new Promise((resolve) => child.on("close", (code) => resolve(code === 0)));
}

function canRun(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
