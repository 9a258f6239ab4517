/** Shows code behind a picker, and afterwards puts the editors back as they were. */

import { Range, TabInputText, TextEditorRevealType, ThemeColor, Uri, window } from "vscode";
import type { Link } from "./protocol";

/** Before the name. Selected, it would be overwritten by the next key, or searched for. */
export function cursorAt({ range: { start } }: Link): Range {
  return new Range(start.line, start.character, start.line, start.character);
}

export class Preview {
  private readonly origin = window.activeTextEditor;
  private readonly selection = this.origin?.selection;
  private readonly visible = this.origin?.visibleRanges[0];
  private readonly wereOpen = new Set(textTabs().map(({ uri }) => uri));
  private readonly shown = new Set<string>();
  private readonly highlight = window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new ThemeColor("editor.wordHighlightStrongBackground"),
  });
  private turn: Promise<void> = Promise.resolve();
  private wanted?: Link;

  /** Editors open one at a time. Links that were passed over meanwhile are skipped. */
  show(link: Link | undefined): void {
    this.wanted = link;
    this.turn = this.turn.then(async () => {
      // The code of a broken link may be gone.
      if (link === this.wanted) await this.reveal(link).catch(() => {});
    });
  }

  /** Jumps to the link or, without one, goes back. */
  async finish(link?: Link): Promise<void> {
    this.show(undefined);
    await this.turn;
    this.highlight.dispose();
    if (link) {
      await window.showTextDocument(Uri.parse(link.uri), { selection: cursorAt(link) });
    } else if (this.origin && this.shown.size) {
      const options = { viewColumn: this.origin.viewColumn, selection: this.selection };
      const editor = await window.showTextDocument(this.origin.document.uri, options);
      if (this.visible) editor.revealRange(this.visible, TextEditorRevealType.InCenter);
    }
    if (link) this.shown.delete(Uri.parse(link.uri).toString());
    const ours = textTabs().filter(({ uri }) => this.shown.has(uri) && !this.wereOpen.has(uri));
    await window.tabGroups.close(
      ours.map(({ tab }) => tab).filter((tab) => !tab.isDirty),
      true,
    );
  }

  private async reveal(link: Link | undefined): Promise<void> {
    for (const editor of window.visibleTextEditors) editor.setDecorations(this.highlight, []);
    if (!link) return;
    const uri = Uri.parse(link.uri);
    this.shown.add(uri.toString());
    const editor = await window.showTextDocument(uri, { preview: true, preserveFocus: true });
    editor.setDecorations(this.highlight, [cursorAt(link)]);
    editor.revealRange(cursorAt(link), TextEditorRevealType.InCenter);
  }
}

function textTabs() {
  return window.tabGroups.all
    .flatMap((group) => group.tabs)
    .flatMap((tab) => (tab.input instanceof TabInputText ? { tab, uri: `${tab.input.uri}` } : []));
}
