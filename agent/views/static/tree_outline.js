// The outline view: the same tree as an ARIA tree, with the keys that pattern prescribes.

function createOutline(actions) {
  const element = make("div", "mt-outline", { role: "tree", "aria-label": "Research outline" });
  const syncItems = keyedChildren(element, createItem);
  let view = null;
  let items = new Map();
  let order = [];
  let cursor = null;

  function createItem(id) {
    const twisty = make("span", "mt-twisty", {}, icon(ICONS.chevron));
    const parts = [twisty, make("span", "mt-entry"), make("span", "mt-aside")];
    const item = make("div", "mt-item", { role: "treeitem", "data-item": id }, ...parts);
    item.addEventListener("click", (event) => {
      if (twisty.contains(event.target) && view.shown.get(id).children.length) actions.toggle(id);
      else actions.select(id);
    });
    item.addEventListener("focus", () => setCursor(id));
    item.addEventListener("keydown", (event) => onKey(event, view.shown.get(id)));
    return item;
  }

  /** The outline is one tab stop: the item last visited. */
  function setCursor(id) {
    cursor = id;
    for (const [other, item] of items) item.tabIndex = other === id ? 0 : -1;
  }

  function onKey(event, node) {
    const focus = (id) => items.get(id)?.focus();
    const at = order.findIndex(({ id }) => id === node.id);
    const open = node.children.length && !node.hides;
    const keys = {
      ArrowDown: () => focus(order[at + 1]?.id),
      ArrowUp: () => focus(order[at - 1]?.id),
      ArrowRight: () => (node.hides ? actions.toggle(node.id) : focus(node.children[0])),
      ArrowLeft: () => (open ? actions.toggle(node.id) : focus(node.parent)),
      Home: () => focus(order[0].id),
      End: () => focus(order.at(-1).id),
      Enter: () => actions.select(node.id),
      " ": () => actions.select(node.id),
    };
    if (!(event.key in keys) || event.altKey || event.metaKey) return;
    event.preventDefault();
    keys[event.key]();
  }

  function depthFirst(ids, level) {
    return ids.flatMap((id, index) => {
      const node = view.shown.get(id);
      const below = node.hides ? [] : depthFirst(node.children, level + 1);
      return [{ ...node, level, position: index + 1, siblings: ids.length }, ...below];
    });
  }

  function drawItem(item, node) {
    const [, entry, aside] = item.children;
    const wave = view.columns[node.column];
    fillNode(entry, node);
    aside.textContent = node.hides ? `${node.hides} hidden · ${wave.title}` : wave.title;
    aside.title = wave.reason;
    item.style.setProperty("--mt-level", node.level - 1);
    setAttributes(item, {
      "aria-label": `${entry.title}\n${aside.textContent}`,
      "aria-description": wave.reason || null,
      "aria-level": node.level,
      "aria-posinset": node.position,
      "aria-setsize": node.siblings,
      "aria-expanded": node.children.length ? !node.hides : null,
      "aria-selected": node.id === view.selected,
      "data-status": node.status,
      "data-match": view.matchOf(node.id),
    });
  }

  function render(next) {
    view = next;
    const roots = [...view.shown.values()].filter((node) => node.parent === null).map((node) => node.id);
    order = depthFirst(roots, 1);
    items = syncItems(order);
    for (const node of order) drawItem(items.get(node.id), node);
    setCursor([cursor, view.selected, order[0]?.id].find((id) => items.has(id)));
  }

  /** Scrolls the outline alone; scrollIntoView would move the page as well. */
  function centre(id) {
    const item = items.get(id);
    if (!item) return;
    element.scrollTop = item.offsetTop - (element.clientHeight - item.offsetHeight) / 2;
    setCursor(id);
  }

  return { element, render, centre, reveal: centre };
}
