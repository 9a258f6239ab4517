/** Pickers that search for code as the user types, and show it behind them. */

import { type QuickPickItem, QuickPickItemKind, window } from "vscode";
import { codeNameOf, folderOf, iconOf, joined, nameOf, plain } from "./labels";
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

/** `root` is the folder of the requirement that was picked from the list, if one was. */
type Search = (text: string, root?: string) => Promise<{ title: string; items: Item[] }>;

export async function findCode(server: Server, query: string, root?: string): Promise<void> {
  const preview = new Preview();
  let listing: Promise<Requirement[] | undefined> | undefined;
  const search: Search = async (text, folder = root) => {
    listing ??= server.run("listRequirements", { root, linksOf: [] });
    const requirements = (await listing) ?? [];
    const [meant, ...namesakes] = requirements.filter(
      (each) => each.id.toLowerCase() === text.toLowerCase() && each.root === (folder ?? each.root),
    );
    if (meant && namesakes.length) {
      return { title: "In which folder?", items: [meant, ...namesakes].map(requirementItem) };
    }
    const links = text ? await server.run("findCode", { query: text, root: folder }) : [];
    const caveat = server.status?.state === "searchable" ? " (keywords only while indexing)" : "";
    const title = (meant ? `Code for ${nameOf(meant)}` : TITLE) + caveat;
    return { title, items: itemsFor(text, links ?? [], meant ? [] : requirements) };
  };
  const placeholder = "Pick a requirement, or describe what the code does";
  await preview.finish(await pick({ title: TITLE, placeholder, value: query }, search, preview));
}

/** For a link whose code is gone. */
export async function pickPlace(server: Server, broken: Link): Promise<Link | undefined> {
  const { requirement, root } = broken;
  const preview = new Preview();
  const title = plain(`Move the link to ${requirement}`);
  const step = broken.test ? "tests" : "code";
  const search: Search = async (text) => {
    const query = text || broken.label;
    const files = (await server.run("reviewSearch", { root, requirement, step, query })) ?? [];
    return { title, items: linkItems(files.flatMap((file) => file.places)) };
  };
  const placeholder = "Type words, Type#method or path:line";
  return pick({ title, placeholder, value: "" }, search, preview).finally(() => preview.finish());
}

/** It opens before the server is asked, or the query would be typed into the code. */
function pick(
  look: { title: string; placeholder: string; value: string },
  find: Search,
  preview: Preview,
): Promise<Link | undefined> {
  const picker = window.createQuickPick<Item>();
  // Left to itself the picker would put labels that resemble the query above the best match.
  Object.assign(picker, look, { sortByLabel: false });
  let timer: NodeJS.Timeout | undefined;
  let searching: Promise<void> | undefined;
  let searches = 0;

  async function search(folder?: string): Promise<void> {
    const number = ++searches;
    picker.busy = true;
    const { title, items } = await find(picker.value.trim(), folder);
    if (number !== searches) return;
    const shown = items.length ? items : [{ label: "No requirement or code matches" }];
    picker.title = title;
    picker.items = shown.map((item) => ({ ...item, alwaysShow: true }));
    const best = picker.items.find((item) => item.link && item.link.status !== "candidate");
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
    let expected = look.value;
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
  return chosen.finally(() => {
    clearTimeout(timer);
    searches++;
    picker.dispose();
  });
}

function itemsFor(text: string, links: Link[], requirements: Requirement[]): Item[] {
  const good = links.filter((link) => link.status !== "candidate");
  const weak = links.filter((link) => link.status === "candidate");
  const words = text.toLowerCase().split(/\s+/);
  const named = requirements
    .filter((each) => words.every((word) => nameOf(each).toLowerCase().includes(word)))
    .slice(0, good.length ? MOST_REQUIREMENTS_BESIDE_CODE : undefined)
    .map(requirementItem);
  return [
    // The window names the active row by its position, perhaps in an older list. So the best
    // match must always stand in the same one.
    ...section("code", linkItems(good, links)),
    ...section("requirements", named),
    ...section(good.length ? "less likely" : "nothing matched well", linkItems(weak, links)),
  ];
}

function section(label: string, items: Item[]): Item[] {
  return items.length ? [{ label, kind: QuickPickItemKind.Separator }, ...items] : [];
}

function requirementItem(requirement: Requirement): Item {
  const description = joined(folderOf(requirement), requirement.text);
  const iconPath = iconOf(requirement.state);
  return { label: nameOf(requirement), description, iconPath, requirement };
}

function linkItems(links: Link[], among = links): Item[] {
  return links.map((link) => ({
    label: codeNameOf(link, among),
    description: joined(folderOf(link), link.detail),
    iconPath: iconOf(link.status),
    link,
  }));
}
