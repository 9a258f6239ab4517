/** Which command does what, and the extension's start and end. */

import { commands, type ExtensionContext, window, workspace } from "vscode";
import { offerToAgents } from "./agents";
import { provideChanges, showChanges } from "./changes";
import { acceptProposals, assess, confirmWithNote, decide, exempt, link, move } from "./decisions";
import { chooseRequirements, openReport } from "./folders";
import { Installation } from "./installation";
import { plain } from "./labels";
import type { About, Chosen, Link, Requirement, Subject, Verb } from "./protocol";
import { ReviewPanel } from "./reviewPanel";
import { findCode } from "./search";
import { Server, ServerGone } from "./server";
import { showStatus } from "./statusBar";
import { RequirementsTree } from "./tree";

const LONGEST_SELECTION = 2000;
const DOUBLE_CLICK_MS = 500;
const MESSAGE_MS = 8000;

type Handlers = Record<string, (argument: never) => unknown>;

let stop: (() => Promise<void>) | undefined;

export function activate(context: ExtensionContext): void {
  const log = window.createOutputChannel("reqlens", { log: true });
  const installation = new Installation(context, log);
  const server = new Server(installation, log);
  const tree = new RequirementsTree(server);
  const panel = new ReviewPanel(server, context.extensionUri);
  // Stand-ins for what the server's lenses and code actions would ask with buttons.
  const replaced: Handlers = {
    confirm: (subject: Subject) => decide(server, "confirm", subject),
    reject: (subject: Subject) => decide(server, "reject", subject),
    undo: (subject: Subject) => decide(server, "undo", subject),
    link: (subject: Subject) => link(server, subject),
    exempt: (subject: Subject) => exempt(server, subject),
    assess: (about: About) => assess(server, about),
    showChanges: (subject: Subject) => showChanges(server, subject),
    showReview: (about: About) => panel.open(about),
    showCode: ({ requirements, root }: Chosen) => findCode(server, requirements[0] ?? "", root),
  };
  let busyUntil = 0;
  // The second click of a double click would land on the row or the button that moved up.
  const decidingRow = (verb: Verb, done: string) => async (row: Link) => {
    if (Date.now() < busyUntil) return;
    busyUntil = Number.POSITIVE_INFINITY;
    try {
      if (!(await decide(server, verb, row))) return;
      window.setStatusBarMessage(plain(`${done} ${row.requirement} on ${row.label}`), MESSAGE_MS);
      await tree.reload();
    } finally {
      busyUntil = Date.now() + DOUBLE_CLICK_MS;
    }
  };
  const about = ({ id, root }: Requirement) => ({ requirement: id, root });
  const onRows: Handlers = {
    confirm: decidingRow("confirm", "Confirmed"),
    reject: decidingRow("reject", "Rejected"),
    drop: decidingRow("reject", "Dropped"),
    undo: decidingRow("undo", "Took back"),
    confirmWithNote: (row: Link) => confirmWithNote(server, row),
    move: (row: Link) => move(server, row),
    showChanges: (row: Link) => showChanges(server, row),
    findCodeFor: (row: Requirement) => findCode(server, row.id, row.root),
    openRequirement: ({ id, root }: Requirement) =>
      server.run("openRequirement", { requirements: [id], root }),
    reviewOne: (row: Requirement) => panel.open(about(row)),
    assess: (row: Requirement) => assess(server, about(row)),
    linkParent: ({ id, root }: Requirement) =>
      link(server, { uri: "", name: id, requirement: "", root }),
  };
  // A row's button passes nothing while the tree is rebuilt.
  for (const [name, handler] of Object.entries(onRows)) {
    onRows[name] = (row) => (row as unknown) && handler(row);
  }
  // VS Code registers the server's commands under their own names, so ours need another prefix.
  const own: Handlers = {
    ...onRows,
    findCode: () => findCode(server, selectedText()),
    review: () => panel.open(),
    acceptProposals: () => acceptProposals(server),
    report: () => openReport(server),
    chooseRequirements: () => chooseRequirements(server),
    rebuild: () => server.run("rebuild", {}),
    restart: () => server.restart(),
    showLog: () => log.show(),
    install: async () => (await installation.install()) && server.restart(),
    // Another window may have taken the same offer.
    installIfMissing: async () =>
      (installation.server || (await installation.install())) && server.restart(),
  };
  server.replacements = Object.fromEntries(guarded("reqlens", replaced));

  context.subscriptions.push(
    log,
    showStatus(server),
    provideChanges(),
    offerToAgents(server),
    ...guarded("reqlens.ui", own).map(([id, handler]) => commands.registerCommand(id, handler)),
    window.createTreeView("reqlens.requirements", {
      treeDataProvider: tree,
      showCollapseAll: true,
    }),
    server.onDidChange(() => commands.executeCommand("setContext", "reqlens.state", server.phase)),
    workspace.onDidGrantWorkspaceTrust(() => server.restart()),
    workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration("reqlens.server.path")) void server.restart();
      else if (event.affectsConfiguration("reqlens")) void server.announceSettings();
    }),
  );
  stop = () => server.stop();
  void server.restart();
}

export function deactivate(): Promise<void> | undefined {
  return stop?.();
}

/** Without a server a command opens the view, which says why there is none and what to do. */
function guarded(prefix: string, handlers: Handlers): [string, Handlers[string]][] {
  return Object.entries(handlers).map(([name, handler]) => [
    `${prefix}.${name}`,
    async (argument) => {
      try {
        return await handler(argument);
      } catch (error) {
        if (!(error instanceof ServerGone)) throw error;
        return commands.executeCommand("reqlens.requirements.focus");
      }
    },
  ]);
}

function selectedText(): string {
  const editor = window.activeTextEditor;
  const text = editor?.document.getText(editor.selection) ?? "";
  return text.replace(/\s+/g, " ").trim().slice(0, LONGEST_SELECTION);
}
