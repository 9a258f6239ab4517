/** The private Python environment for the wheel that the extension carries. */

import { mkdirSync, readdirSync, rmSync } from "node:fs";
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

export class Installation {
  private readonly storage: string;
  private readonly environment: string;
  private running?: Thenable<void>;

  constructor(
    private readonly context: ExtensionContext,
    private readonly log: OutputChannel,
  ) {
    this.storage = join(context.globalStorageUri.fsPath, "server");
    // After an update of the extension, the old server is not found and a new one is offered.
    this.environment = join(this.storage, context.extension.packageJSON.version);
  }

  get server(): string | undefined {
    return findProgram(this.program("reqlens"));
  }

  /** A second call joins the first. */
  async install(): Promise<void> {
    const options = {
      title: "Installing the reqlens server",
      location: ProgressLocation.Notification,
      cancellable: true,
    };
    this.running ??= window.withProgress(options, async (_, token) => {
      const controller = new AbortController();
      token.onCancellationRequested(() => controller.abort());
      const failure = await this.build(controller.signal).catch(String);
      if (failure && !token.isCancellationRequested) complain(failure, "Open Settings", "Show Log");
    });
    await this.running;
    this.running = undefined;
  }

  /** Resolves to what went wrong, if anything. */
  private async build(signal: AbortSignal): Promise<string | undefined> {
    mkdirSync(this.storage, { recursive: true });
    const python = await this.findPython();
    if (!python) {
      return "reqlens needs Python 3.11 or later. Install it, or name it in reqlens.server.python.";
    }
    for (const old of readdirSync(this.storage)) {
      rmSync(join(this.storage, old), { recursive: true });
    }
    if (!(await this.run([python, "-m", "venv", this.environment], signal))) {
      return `${python} could not make an environment. On Debian or Ubuntu, install python3-venv.`;
    }
    const folder = this.context.asAbsolutePath("wheel");
    const wheels = readdirSync(folder).map((name) => join(folder, name));
    if (!(await this.run([this.program("python"), "-m", "pip", "install", ...wheels], signal))) {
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

  private program(name: string): string {
    return join(this.environment, IS_WINDOWS ? "Scripts" : "bin", name);
  }
}
