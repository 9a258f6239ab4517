/** What changed under a suspect link or verdict, in the diff editor. */

import { createHash } from "node:crypto";
import { commands, type Disposable, type TextDocumentShowOptions, Uri, workspace } from "vscode";
import { plain } from "./labels";
import { offer } from "./messages";
import type { About, Change, Subject } from "./protocol";
import type { Server } from "./server";

const SCHEME = "reqlens";

const texts = new Map<string, string>();

export function provideChanges(): Disposable {
  return workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: ({ query }) => texts.get(query) ?? "",
  });
}

/** All changes are in one diff, so that none is overlooked. */
export async function showChanges(
  server: Server,
  subject: About | Subject,
  options: TextDocumentShowOptions = {},
): Promise<void> {
  const changes = await server.run("listChanges", subject);
  if (!changes) return;
  if (!changes.length) return offer("Nothing has changed since it was confirmed.");
  // Markdown is the language whose long lines wrap.
  const suffix = changes.every((each) => each.kind === "code") ? "java" : "md";
  function side(name: string, textOf: (change: Change) => string): Uri {
    const text = changes?.map((each) => `// ${each.label}\n${textOf(each)}\n`).join("\n") ?? "";
    const query = createHash("sha256").update(text).digest("hex");
    texts.set(query, text);
    return Uri.from({ scheme: SCHEME, path: `/${name}.${suffix}`, query });
  }
  const before = side("confirmed", (each) => each.before ?? `// ${each.message}`);
  const after = side("today", (each) => each.after);
  const title = plain(`${subject.requirement || "Exemption"}: confirmed ↔ today`);
  await commands.executeCommand("vscode.diff", before, after, title, { preview: true, ...options });
}
