/** The private Python environment for the wheel that the extension carries. */

import { existsSync, mkdirSync, mkdtempSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import {
  type ExtensionContext,
  type OutputChannel,
  ProgressLocation,
  window,
  workspace,
} from "vscode";
import { complain } from "./messages";
import { findProgram, IS_WINDOWS, runProgram } from "./programs";

const PYTHONS = ["python3", "python", "py", "python3.14", "python3.13", "python3.12", "python3.11"];
const VERSION_CHECK = "import sys; print(sys.version); sys.exit(sys.version_info < (3, 11))";
const LONGEST_INSTALLATION_MS = 24 * 60 * 60 * 1000;

export class Installation {
  private readonly storage: string;
  private readonly receipt: string;
  private running?: Thenable<boolean>;

  constructor(
    private readonly context: ExtensionContext,
    private readonly log: OutputChannel,
  ) {
    this.storage = join(context.globalStorageUri.fsPath, "server");
    // After an update of the extension, the old server is not found and a new one is offered.
    this.receipt = `installed-${context.extension.packageJSON.version}`;
  }

  get server(): string | undefined {
    const finished = this.environments().find((each) => existsSync(join(each, this.receipt)));
    return finished && findProgram(programIn(finished, "reqlens"));
  }

  /** Resolves to whether there is a new server. A second call joins the first. */
  async install(): Promise<boolean> {
    const options = {
      title: "Installing the reqlens server",
      location: ProgressLocation.Notification,
      cancellable: true,
    };
    this.running ??= window.withProgress(options, async (_, token) => {
      const controller = new AbortController();
      token.onCancellationRequested(() => controller.abort());
      const failure = await this.replace(controller.signal).catch(String);
      if (failure && !token.isCancellationRequested) complain(failure, "Open Settings", "Show Log");
      this.running = undefined;
      return !failure;
    });
    return this.running;
  }

  /** The old server goes only once the new one is whole. An environment cannot be moved. */
  private async replace(signal: AbortSignal): Promise<string | undefined> {
    mkdirSync(this.storage, { recursive: true });
    const fresh = mkdtempSync(join(this.storage, "environment-"));
    const failure = await this.build(fresh, signal);
    if (!failure) writeFileSync(join(fresh, this.receipt), "");
    const others = this.environments().filter((each) => each !== fresh && !isBeingBuilt(each));
    for (const each of failure ? [fresh] : others) {
      await rm(each, { recursive: true }).catch((error) => this.log.appendLine(String(error)));
    }
    return failure;
  }

  /** Resolves to what went wrong, if anything. */
  private async build(environment: string, signal: AbortSignal): Promise<string | undefined> {
    const python = await this.findPython();
    if (!python) {
      return "reqlens needs Python 3.11 or later. Install it, or name it in reqlens.server.python.";
    }
    if (!(await this.run([python, "-m", "venv", environment], signal))) {
      return `${python} could not make an environment. On Debian or Ubuntu, install python3-venv.`;
    }
    const folder = this.context.asAbsolutePath("wheel");
    const pip = ["-m", "pip", "install", ...readdirSync(folder).map((name) => join(folder, name))];
    if (!(await this.run([programIn(environment, "python"), ...pip], signal))) {
      return "pip could not install reqlens. Check your connection and pip's settings.";
    }
    return undefined;
  }

  private async findPython(): Promise<string | undefined> {
    const named = workspace.getConfiguration("reqlens").get("server.python", "");
    for (const python of (named ? [named] : PYTHONS).map(findProgram)) {
      if (python && (await this.run([python, "-c", VERSION_CHECK]))) return python;
    }
    return undefined;
  }

  /** Never in the workspace, from which `python -m` would import. */
  private run(command: [string, ...string[]], signal?: AbortSignal): Promise<boolean> {
    return runProgram(command, this.storage, this.log, signal);
  }

  /** The newest first. */
  private environments(): string[] {
    const names = existsSync(this.storage) ? readdirSync(this.storage) : [];
    return names.map((name) => join(this.storage, name)).sort((a, b) => ageOf(a) - ageOf(b));
  }
}

function programIn(environment: string, name: string): string {
  return join(environment, IS_WINDOWS ? "Scripts" : "bin", name);
}

/** By another window. */
function isBeingBuilt(environment: string): boolean {
  const isWhole = findProgram(programIn(environment, "reqlens"));
  return !isWhole && ageOf(environment) < LONGEST_INSTALLATION_MS;
}

function ageOf(path: string): number {
  return Date.now() - statSync(path).mtimeMs;
}
