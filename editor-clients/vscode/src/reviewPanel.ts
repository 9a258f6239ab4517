/** The review panel's tab: it carries the page's requests to the server, and shows code beside it. */

import { commands, Uri, ViewColumn, type Webview, type WebviewPanel, window } from "vscode";
import type { Glance, Request, Update } from "../page/messages";
import { showChanges } from "./changes";
import { move, saveFirst } from "./decisions";
import { folderOf, joined, plain } from "./labels";
import { cursorAt, Preview } from "./preview";
import type { About, Answer, Commands, Place, Screen, Step } from "./protocol";
import { type Server, ServerGone } from "./server";

const MORE_PLACES = 9;

export class ReviewPanel {
  private sitting?: Sitting;

  constructor(
    private readonly server: Server,
    private readonly extension: Uri,
  ) {}

  /** At that requirement. Else where the user left off. */
  async open(about?: About): Promise<void> {
    if (this.sitting) return this.sitting.reveal(about);
    const files = Uri.joinPath(this.extension, "dist");
    const panel = window.createWebviewPanel("reqlens.review", "Review", ViewColumn.Two, {
      enableScripts: true,
      localResourceRoots: [files],
      retainContextWhenHidden: true,
    });
    panel.onDidDispose(() => {
      this.sitting = undefined;
    });
    this.sitting = new Sitting(this.server, panel, about);
    panel.webview.html = pageFor(panel.webview, files);
  }
}

class Sitting {
  private readonly preview = new Preview();
  private shown: Update = { found: [], message: "" };
  private isClosed = false;
  /** What was on the page when each step was finished, for an undo to bring back. */
  private readonly answered = new Map<string, { answer: Answer; found: Update["found"] }>();

  constructor(
    private readonly server: Server,
    private readonly panel: WebviewPanel,
    private wanted?: About,
  ) {
    panel.onDidDispose(() => {
      this.isClosed = true;
      void this.preview.dispose();
    });
    panel.webview.onDidReceiveMessage((message: Glance | Request) =>
      message.action === "preview" || message.action === "open"
        ? this.glance(message)
        : this.serve(message as Request),
    );
  }

  reveal(about?: About): Promise<void> {
    this.panel.reveal();
    this.wanted = about;
    return this.serve({ action: "start" });
  }

  private async serve(request: Request): Promise<void> {
    this.shown.undone = undefined;
    try {
      this.shown.message = (await this.carryOut(request)) ?? "";
    } catch (error) {
      this.shown.message =
        error instanceof ServerGone ? "The reqlens server is not running." : String(error);
    }
    if (!this.isClosed) await this.panel.webview.postMessage(this.shown);
  }

  /** Resolves to what was done, in words. */
  private async carryOut(request: Request): Promise<string | undefined> {
    const { screen } = this.shown;
    if (request.action === "start") {
      await this.load(this.wanted ?? (screen ? stepOf(screen) : {}));
      this.wanted = undefined;
    } else if (request.action === "undo") {
      const undone = await this.server.run("undoLast", {});
      if (undone) await this.loadAsAnswered(stepOf(undone));
      return undone?.message;
    } else if (request.action === "goTo") {
      await this.goTo();
    } else if (request.action === "report") {
      await commands.executeCommand("reqlens.ui.report");
    } else if (screen) {
      return this.carryOutOn(screen, request);
    }
  }

  private async carryOutOn(screen: Screen, request: Request): Promise<string | undefined> {
    const step = stepOf(screen);
    if (request.action === "done") return this.finish(screen, request.answer, request.thenTests);
    if (request.action === "skip") {
      await this.load({ root: screen.root, after: screen.requirement });
    } else if (request.action === "more") {
      const listed = Math.max(screen.files.flatMap((file) => file.places).length, MORE_PLACES);
      await this.load({ ...step, most: listed + MORE_PLACES }, this.shown.found);
    } else if (request.action === "search") {
      const found = await this.server.run("reviewSearch", { ...step, query: request.query });
      this.shown.found = [...(found ?? []), ...this.shown.found];
      return found?.length ? "" : "No code matches.";
    } else if (request.action === "accept") {
      const accepted = await this.server.run("acceptProposals", step);
      await this.load(step);
      return accepted?.message;
    } else if (request.action === "move") {
      const place = this.placeOf(request.key);
      const isMoved = place && (await move(this.server, place));
      this.panel.reveal();
      if (isMoved) await this.load(step);
      return isMoved ? "Moved the link." : "";
    }
  }

  private async finish(screen: Screen, answer: Answer, thenTests: boolean): Promise<string> {
    const step = stepOf(screen);
    const ticked = answer.ticked.flatMap((key) => this.placeOf(key) ?? []);
    if (!(await saveFirst(this.server, ticked))) return "Nothing was recorded.";
    const done = await this.server.run("reviewDone", { ...step, ...answer, seen: screen.seen });
    if (done) this.answered.set(JSON.stringify(step), { answer, found: this.shown.found });
    if (!done) await this.load(step);
    else if (thenTests) await this.load({ ...step, step: "tests" });
    else await this.load({ root: screen.root, after: screen.requirement });
    return done?.message ?? "Nothing was recorded. This is how it stands now.";
  }

  private async loadAsAnswered(step: Step): Promise<void> {
    const earlier = this.answered.get(JSON.stringify(step));
    this.answered.delete(JSON.stringify(step));
    await this.load(step, earlier?.found);
    this.shown.undone = earlier?.answer;
  }

  private async goTo(): Promise<void> {
    const items = this.server.run("reviewQueue", {}).then((queue) =>
      (queue?.items ?? []).map((each) => ({
        // With its words in the label, a typed 5.3 would also match "5.2: … 3 options".
        label: plain(each.label.replace(/: .*/s, "")),
        description: joined(
          plain(each.label.split(": ").slice(1).join(": ")),
          folderOf(each),
          each.detail,
        ),
        about: { root: each.root, requirement: each.requirement },
      })),
    );
    const options = { title: "Requirements that wait", matchOnDescription: true };
    const chosen = await window.showQuickPick(items, options);
    this.panel.reveal();
    if (chosen) await this.load(chosen.about);
  }

  private async load(wanted: Commands["reviewScreen"][0], found: Update["found"] = []) {
    let screen = await this.server.run("reviewScreen", wanted);
    // The one that was wanted may be gone.
    screen ??= await this.server.run("reviewScreen", {});
    const progress = screen ?? (await this.server.run("reviewQueue", {}));
    Object.assign(this.shown, { screen, progress, found });
  }

  /** Without a place, it is about the requirement. */
  private glance({ action, key }: Glance): void {
    const { screen } = this.shown;
    const place = this.placeOf(key);
    const viewColumn = this.panel.viewColumn === ViewColumn.One ? ViewColumn.Two : ViewColumn.One;
    const subject = place ?? (screen && stepOf(screen));
    if (action === "open" && place) {
      const options = { viewColumn, selection: cursorAt(place) };
      void commands.executeCommand("vscode.open", Uri.parse(place.uri), options);
    } else if (subject && (place ?? screen)?.hasChanges) {
      const options = { viewColumn, preserveFocus: true };
      this.preview.open(() => showChanges(this.server, subject, options));
    } else {
      this.preview.show(place, viewColumn, place && place.tellingLine - 1);
    }
  }

  private placeOf(key?: string): Place | undefined {
    const files = [...this.shown.found, ...(this.shown.screen?.files ?? [])];
    return files.flatMap((file) => file.places).find((place) => place.key === key);
  }
}

function stepOf({ root, requirement, step }: Step): Step {
  return { root, requirement, step };
}

/** No user's text is in it: the script puts that into text nodes. */
function pageFor(webview: Webview, files: Uri): string {
  const address = (name: string) => webview.asWebviewUri(Uri.joinPath(files, name));
  const nonce = crypto.randomUUID();
  const policy = `default-src 'none'; style-src ${webview.cspSource}; script-src 'nonce-${nonce}'`;
  return `<!DOCTYPE html><html lang="en"><head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}; form-action 'none'">
    <link rel="stylesheet" href="${address("review.css")}">
    </head><body><script nonce="${nonce}" src="${address("review.js")}"></script></body></html>`;
}
