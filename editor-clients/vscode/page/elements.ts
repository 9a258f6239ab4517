/** Builds the page's elements. A string always becomes a text node, never markup. */

type Tags = HTMLElementTagNameMap;
type Child = Node | string | false | undefined;

export function element<Tag extends keyof Tags>(
  tag: Tag,
  properties: Partial<Omit<Tags[Tag], "innerHTML" | "outerHTML">>,
  ...children: Child[]
): Tags[Tag] {
  return fill(Object.assign(document.createElement(tag), properties), ...children);
}

export function fill<Parent extends Element>(parent: Parent, ...children: Child[]): Parent {
  parent.replaceChildren(...children.filter((each): each is Node | string => Boolean(each)));
  return parent;
}

export interface Action {
  key: string;
  label: string;
  run: () => void;
}

export function button({ key, label, run }: Action): HTMLButtonElement {
  const onclick = (event: MouseEvent) => {
    event.stopPropagation();
    // The second click of a double click would be about something that the user has not seen.
    if (event.detail < 2) run();
  };
  const className = key === "Enter" ? "main" : "";
  const properties = { onclick, className, ariaKeyShortcuts: key, ariaLabel: label, title: label };
  return element("button", properties, element("kbd", {}, key), element("span", {}, label));
}
