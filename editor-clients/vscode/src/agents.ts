/** Offers `reqlens mcp` to the editor's coding agent, one server for each folder. */

import { resolve } from "node:path";
import * as vscode from "vscode";
import type { Server } from "./server";

/** What came with VS Code 1.101. The extension also runs on older ones. */
interface WithMcp {
  lm: { registerMcpServerDefinitionProvider?(id: string, provider: object): vscode.Disposable };
  McpStdioServerDefinition: new (label: string, command: string, args: string[]) => object;
}

export function offerToAgents(server: Server): vscode.Disposable {
  const api = vscode as unknown as WithMcp;
  const changed = new vscode.EventEmitter<void>();
  let offered: string | undefined;
  server.onDidChange(() => offered !== server.program && changed.fire());
  const provider = api.lm.registerMcpServerDefinitionProvider?.("reqlens", {
    onDidChangeMcpServerDefinitions: changed.event,
    provideMcpServerDefinitions() {
      // There is no program in an untrusted workspace.
      const { program } = server;
      offered = program;
      const folders = vscode.workspace.workspaceFolders ?? [];
      return folders.flatMap(({ name, uri }) => {
        const named = vscode.workspace.getConfiguration("reqlens", uri).get("requirements", []);
        const label = folders.length > 1 ? `reqlens ${name}` : "reqlens";
        const args = ["mcp", "--root", uri.fsPath];
        args.push(...named.flatMap((path) => ["--requirements", resolve(uri.fsPath, path)]));
        return program ? new api.McpStdioServerDefinition(label, program, args) : [];
      });
    },
  });
  return vscode.Disposable.from(
    provider ?? changed,
    vscode.workspace.onDidChangeWorkspaceFolders(() => changed.fire()),
    vscode.workspace.onDidChangeConfiguration(
      (event) => event.affectsConfiguration("reqlens.requirements") && changed.fire(),
    ),
  );
}
