/** The commands that act on one workspace folder. */

import { existsSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { join, relative, sep } from "node:path";
import {
  ConfigurationTarget,
  ProgressLocation,
  Uri,
  ViewColumn,
  type WebviewPanel,
  type WorkspaceFolder,
  window,
  workspace,
} from "vscode";
import type { Server } from "./server";

// VS Code gives `code` its theme's colours, and swallows clicks on links within the page.
// This goes before the report's content policy, which then still binds all of the report.
const AS_IN_A_BROWSER = `<style>code { all: revert }</style><script>
  addEventListener("click", (event) => {
    const target = event.target.closest("a[href^='#']")?.getAttribute("href");
    if (target) location.hash = target;
  }, true);
</script>`;

let reportPanel: WebviewPanel | undefined;

/** In a tab, since a browser could not reach the file of a remote workspace. */
export async function openReport(server: Server): Promise<void> {
  const folder = await pickFolder();
  if (!folder) return;
  const report = await window.withProgress(
    { location: ProgressLocation.Window, title: "Writing the reqlens report" },
    () => server.run("report", { root: folder.uri.toString() }),
  );
  if (!report) return;
  const html = await readFile(Uri.parse(report.uri).fsPath, "utf8");
  reportPanel?.dispose();
  reportPanel = window.createWebviewPanel(
    "reqlens.report",
    `Traceability: ${folder.name}`,
    ViewColumn.Active,
    { enableScripts: true, localResourceRoots: [], retainContextWhenHidden: true },
  );
  reportPanel.webview.html = html.replace("<head>", () => `<head>${AS_IN_A_BROWSER}`);
}

export async function chooseRequirements(): Promise<void> {
  const folder = await pickFolder();
  if (!folder) return;
  const files = await window.showOpenDialog({
    title: "Choose Requirements File",
    defaultUri: folder.uri,
    canSelectMany: true,
  });
  if (!files?.length) return;
  const root = folder.uri.fsPath;
  const paths = files.map((file) => relative(root, file.fsPath).replaceAll(sep, "/"));
  const settings = workspace.getConfiguration("reqlens", folder);
  const shared = join(root, "reqlens.toml");
  // The command line reads only reqlens.toml, so that is the better place. But we edit no TOML.
  if (existsSync(shared) || settings.get("requirements", []).length) {
    await settings.update("requirements", paths, ConfigurationTarget.WorkspaceFolder);
  } else {
    await writeFile(shared, `requirements = ${JSON.stringify(paths)}\n`, { flag: "wx" });
  }
}

async function pickFolder(): Promise<WorkspaceFolder | undefined> {
  const folders = workspace.workspaceFolders ?? [];
  if (!folders.length) void window.showInformationMessage("Open a folder first.");
  return folders.length > 1 ? window.showWorkspaceFolderPick() : folders[0];
}
