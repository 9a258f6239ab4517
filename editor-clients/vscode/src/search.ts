/** Find Code for Requirement: one picker for requirements and for the code that matches. */

import { type QuickPickItem, QuickPickItemKind, window } from "vscode";
import { codeNameOf, explain, iconOf, nameOf, requirementItem } from "./labels";
import { Preview } from "./preview";
import type { Link, Requirement } from "./protocol";
import type { Server } from "./server";

const TITLE = "Find Code for Requirement";
const TYPING_PAUSE_MS = 80;
const MOST_REQUIREMENTS_BESIDE_CODE = 3;

interface Item extends QuickPickItem {
  requirement?: Requirement;
  link?: Link;
}

export async function findCode(server: Server, query: string, root?: string): Promise<void> {
  const requirements = (await server.run("listRequirements", { root, linksOf: [] })) ?? [];
  const preview = new Preview();
  const picker = window.createQuickPick<Item>();
  // Left to itself the picker would put labels that resemble the query above the best match.
  Object.assign(picker, { sortByLabel: false, title: TITLE, value: query });
  picker.placeholder = "Pick a requirement, or describe what the code does";
  let timer: NodeJS.Timeout | undefined;
  let searching: Promise<void> | undefined;
  let searches = 0;

  async function search(folder = root): Promise<void> {
    const text = picker.value.trim();
    const number = ++searches;
    picker.busy = true;
    const links = text ? await server.run("findCode", { query: text, root: folder }) : [];
    if (number !== searches) return;
    const meant = requirements.find(
      (each) => each.id.toLowerCase() === text.toLowerCase() && each.root === (folder ?? each.root),
    );
    const items = itemsFor(text, links ?? [], meant ? [] : requirements);
    const caveat = server.status?.state === "searchable" ? " (keywords only while indexing)" : "";
    picker.title = (meant ? `Code for ${nameOf(meant)}` : TITLE) + caveat;
    picker.items = items;
    const best = items.find((item) => item.link && item.link.status !== "candidate");
    if (best) picker.activeItems = [best];
    preview.show(best?.link);
    picker.busy = false;
  }

  const chosen = new Promise<Link | undefined>((resolve, reject) => {
    function searchNow(folder?: string): void {
      clearTimeout(timer);
      timer = undefined;
      searching = search(folder).catch(reject);
    }
    let expected = query;
    picker.onDidChangeValue((value) => {
      // Setting the value also ends up here.
      if (value === expected) return;
      expected = value;
      clearTimeout(timer);
      timer = setTimeout(searchNow, TYPING_PAUSE_MS);
    });
    picker.onDidChangeActive(([item]) => preview.show(item?.link));
    picker.onDidAccept(async () => {
      // Enter may come before the results for what was typed.
      if (timer) searchNow();
      await searching;
      const [item] = picker.activeItems;
      if (item?.link) resolve(item.link);
      if (item?.requirement) {
        expected = picker.value = item.requirement.id;
        searchNow(item.requirement.root);
      }
    });
    picker.onDidHide(() => resolve(undefined));
    picker.show();
    searchNow();
  });
  const link = await chosen.finally(() => {
    clearTimeout(timer);
    searches++;
    picker.dispose();
  });
  await preview.finish(link);
}

function itemsFor(text: string, links: Link[], requirements: Requirement[]): Item[] {
  const good = links.filter((link) => link.status !== "candidate");
  const weak = links.filter((link) => link.status === "candidate");
  const words = text.toLowerCase().split(/\s+/);
  const named = requirements
    .filter((each) => words.every((word) => nameOf(each).toLowerCase().includes(word)))
    .slice(0, good.length ? MOST_REQUIREMENTS_BESIDE_CODE : undefined)
    .map((each) => ({ ...requirementItem(each), iconPath: iconOf(each.state), requirement: each }));
  const items = [
    ...section("requirements", named),
    ...section("code", good.map(linkItem)),
    ...section(good.length ? "less likely" : "nothing matched well", weak.map(linkItem)),
  ];
  const shown = items.length ? items : [{ label: text ? "No code found" : "No requirements" }];
  return shown.map((item) => ({ ...item, alwaysShow: true }));
}

function section(label: string, items: Item[]): Item[] {
  return items.length ? [{ label, kind: QuickPickItemKind.Separator }, ...items] : [];
}

function linkItem(link: Link): Item {
  const label = codeNameOf(link);
  return { label, description: explain(link), iconPath: iconOf(link.status), link };
}
