/** Starts and stops the server, and carries commands to it. One serves all folders. */

import { EventEmitter, type LogOutputChannel, workspace } from "vscode";
import {
  CloseAction,
  DidChangeConfigurationNotification,
  ErrorAction,
  ExecuteCommandRequest,
  LanguageClient,
  type LanguageClientOptions,
} from "vscode-languageclient/node";
import type { Installation } from "./installation";
import { complain, offer } from "./messages";
import { findProgram } from "./programs";
import type { Commands, Status } from "./protocol";

const TEXT_FORMATS = "md,markdown,rst,txt,csv,tsv,json,jsonl,ndjson,reqif,feature,sdoc,yml,yaml";

export type Phase = "untrusted" | "missing" | "stopped" | "working" | "ready";

/** The user knows already, or has stopped the server on purpose. */
export class ServerGone extends Error {}

export class Server {
  phase: Phase = "working";
  status?: Status;
  /** The `reqlens` that was started last. */
  program?: string;
  /** Stand-ins for the commands of lenses and code actions, by the server's name for them. */
  replacements: Record<string, (argument: never) => unknown> = {};
  private readonly changed = new EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private client?: LanguageClient;
  private turn: Promise<void> = Promise.resolve();

  constructor(
    private readonly installation: Installation,
    private readonly log: LogOutputChannel,
  ) {}

  restart(): Promise<void> {
    void this.stop();
    return this.enqueue(() => this.start());
  }

  stop(): Promise<void> {
    return this.enqueue(async () => {
      const client = this.client;
      this.client = undefined;
      await client?.dispose();
    });
  }

  /** Resolves to undefined if the server refused, in which case it has shown why. */
  async run<Name extends keyof Commands>(
    name: Name,
    argument: Commands[Name][0],
  ): Promise<Commands[Name][1] | undefined> {
    await this.turn;
    // A command may be what started the extension, and would find no requirements yet.
    await this.until(() => this.phase !== "working" || !!this.status?.requirements);
    const client = this.client;
    if (!client) throw new ServerGone();
    const params = { command: `reqlens.${name}`, arguments: [argument] };
    try {
      return (await client.sendRequest(ExecuteCommandRequest.type, params)) || undefined;
    } catch (error) {
      throw client === this.client ? error : new ServerGone();
    }
  }

  /** The server then asks for each folder's settings. */
  async announceSettings(): Promise<void> {
    await this.turn;
    await this.client?.sendNotification(DidChangeConfigurationNotification.type, { settings: {} });
  }

  /** A client cannot be stopped while it starts, and two cannot run at once. */
  private enqueue(step: () => Promise<void>): Promise<void> {
    this.turn = this.turn.then(step).catch((error) => this.log.error(String(error)));
    return this.turn;
  }

  private async start(): Promise<void> {
    if (!workspace.isTrusted) return this.enter("untrusted");
    const command = this.locate();
    this.program = command;
    if (!command) return this.enter("missing");
    this.enter("working");
    this.log.info(`Starting ${command}`);
    const options = this.options(() => this.lose(client, command));
    const client = new QuietClient("reqlens", "reqlens", { command, args: ["serve"] }, options);
    this.client = client;
    client.onNotification("reqlens/status", (status: Status) => {
      if (client === this.client)
        this.enter(status.state === "ready" ? "ready" : "working", status);
    });
    // If the process ends first, `start` may never settle.
    const started = client.start().catch(() => this.lose(client, command));
    await Promise.race([started, this.until(() => this.phase === "stopped" || !!this.status)]);
  }

  private async until(condition: () => boolean): Promise<void> {
    while (!condition()) {
      await new Promise<void>((resolve) => {
        const listener = this.onDidChange(() => {
          listener.dispose();
          resolve();
        });
      });
    }
  }

  private locate(): string | undefined {
    const named = workspace.getConfiguration("reqlens").get("server.path", "");
    const found = named ? findProgram(named) : (findProgram("reqlens") ?? this.installation.server);
    if (!found && named) {
      complain(`reqlens.server.path names no program: ${named}`, "Open Settings");
    } else if (!found) {
      const message =
        "The reqlens server was not found. Install it into a private Python environment? " +
        "pip will download the libraries that it needs.";
      offer(message, "Install", "Open Settings");
    }
    return found;
  }

  private options(onClosed: () => void): LanguageClientOptions {
    return {
      documentSelector: [
        { scheme: "file", language: "java" },
        { scheme: "file", pattern: `**/*.{${TEXT_FORMATS}}` },
      ],
      outputChannel: this.log,
      initializationFailedHandler: () => false,
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue }),
        closed: () => {
          onClosed();
          return { action: CloseAction.DoNotRestart };
        },
      },
      middleware: {
        executeCommand: (command, given, next) => {
          const replacement = this.replacements[command];
          return replacement ? replacement(given[0] as never) : next(command, given);
        },
      },
    };
  }

  private lose(client: LanguageClient, command: string): void {
    if (client !== this.client) return;
    const message = this.status
      ? "The reqlens server stopped unexpectedly. Restart it; if it stops again, the log says why."
      : `The reqlens server did not start. See the log, or try "${command} --version" in a terminal.`;
    this.client = undefined;
    this.enter("stopped");
    complain(message, "Restart", "Show Log");
  }

  private enter(phase: Phase, status?: Status): void {
    this.phase = phase;
    this.status = status;
    this.changed.fire();
  }
}

/** The library's own messages would pile up on ours, and name no remedy. They go to the log. */
class QuietClient extends LanguageClient {
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}
