// Reads a frame as a person sees it: its text, with tables as Markdown, and its controls, numbered from `first`.
(first) => {
  const CONTROLS =
    "a[href], button, input, select, textarea, summary, [onclick], [contenteditable=true], [role=button], [role=link]," +
    " [role=tab], [role=option], [role=menuitem], [role=checkbox], [role=radio], [role=switch], [role=combobox]";
  const UNUSABLE = ":disabled, [type=hidden], [type=password], [type=file]";
  const SILENT = "script, style, noscript, template, svg, select, textarea, iframe";
  const tidy = (text, most = 2000) => (text ?? "").replace(/\s+/g, " ").trim().slice(0, most);
  const elements = [];

  function describe(element) {
    const field = element.matches("input, select, textarea");
    const tag = { A: "link", INPUT: `${element.type} field`, TEXTAREA: "text field", SELECT: "select" }[element.tagName];
    const pressed = element.matches("[type=submit], [type=button]");
    const own = field ? element.labels?.[0]?.innerText.split("\n")[0] || (pressed && element.value) : element.innerText;
    const name = [element.ariaLabel, own, element.placeholder, element.title, element.name, element.querySelector("img")?.alt]
      .map((text) => tidy(typeof text === "string" ? text : "", 80))
      .find(Boolean);
    let detail = field && !pressed ? tidy(element.value, 80) : "";
    if (element.matches("[type=checkbox], [type=radio]")) detail = element.checked ? "on" : "off";
    if (element.matches("select")) {
      const options = [...element.options].slice(0, 40).map((option) => tidy(option.label, 40));
      detail = `${tidy(element.selectedOptions[0]?.label, 40)}, of: ${options.join(" | ")}`;
    }
    return { label: `${element.role || (pressed ? "button" : (tag ?? "button"))} "${name ?? ""}"`, detail };
  }

  function number(element, style) {
    const pointed = style.cursor === "pointer" && getComputedStyle(element.parentElement ?? element).cursor !== "pointer";
    const box = element.getBoundingClientRect();
    if (!(element.matches(CONTROLS) || pointed) || element.matches(UNUSABLE) || !box.width || elements.length >= 3000) return;
    element.setAttribute("data-memento", first + elements.length);
    element.removeAttribute("target");
    elements.push({ ...describe(element), distance: Math.max(0, -box.bottom * 2, box.top - innerHeight) });
  }

  function read(node) {
    if (node.nodeType === Node.TEXT_NODE) return node.data.replace(/\s+/g, " ");
    if (node.nodeType !== Node.ELEMENT_NODE) return "";
    const style = getComputedStyle(node);
    if (style.visibility === "hidden" || !(style.display === "contents" || node.checkVisibility())) return "";
    number(node, style);
    if (node.matches(SILENT)) return "";
    if (node.matches("table") && !node.querySelector("table")) {
      const shown = [...node.rows].filter((row) => row.checkVisibility());
      const rows = shown.map((row) => {
        number(row, getComputedStyle(row));
        return `| ${[...row.cells].map((cell) => tidy(read(cell)).replaceAll("|", "¦")).join(" | ")} |`;
      });
      rows.splice(1, 0, `|${"---|".repeat(shown[0]?.cells.length ?? 0)}`);
      return shown.length ? `\n\n${node.caption ? read(node.caption) : ""}\n\n${rows.join("\n")}\n\n` : "";
    }
    const slotted = node.assignedNodes?.() ?? [];
    const inner = [...(slotted.length ? slotted : (node.shadowRoot ?? node).childNodes)].map(read).join("");
    if (node.matches("br") || !/^(inline|contents)/.test(style.display)) return `\n\n${inner}\n\n`;
    return style.display.startsWith("inline-") ? ` ${inner} ` : inner;
  }

  const unnumber = (root) => {
    for (const element of root.querySelectorAll("*")) {
      element.removeAttribute("data-memento");
      if (element.shadowRoot) unnumber(element.shadowRoot);
    }
  };
  unnumber(document);
  const text = (document.body ? read(document.body) : "").replace(/ {2,}/g, " ").replace(/ ?\n\s*\n\s*/g, "\n\n");
  const below = document.documentElement.scrollHeight - scrollY - innerHeight;
  return { text: text.trim().slice(0, 1000000), elements, scrolled: Math.round(scrollY), more: below > 8 };
};
