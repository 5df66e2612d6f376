// The panel beside the tree. The server renders a node when it is asked for, so the stream need not carry them all.

const PEEK = 260; // pixels of the panel: its question, answer and first quote

function mountInspector(element, run) {
  const panel = make("div", "md-panel", { tabindex: 0, role: "region", "aria-label": "The selected question" });
  element.classList.add("md-beside");
  element.append(panel);
  let wanted = null;
  let shown = null;
  let fetching = false;
  let tapped = false;

  function put({ id, html }) {
    if (id !== shown?.id) panel.scrollTop = 0;
    patch(panel, html);
    showScreenshot();
  }

  /** The latest, unless the analyst has picked an earlier one. */
  function showScreenshot() {
    const choice = panel.querySelector(".md-screenshot select");
    if (!choice) return;
    const picture = choice.value || choice.options[choice.length - 1].value;
    setAttributes(panel.querySelector(".md-screenshot img"), { src: `/live/runs/${run}/pictures/${picture}` });
  }

  /** One request at a time. One that fails is made again at the next news of the run. */
  async function load() {
    if (fetching || (wanted.id === shown?.id && wanted.stamp === shown.stamp)) return;
    const asked = wanted;
    fetching = true;
    const html = await fetch(`/live/runs/${run}/nodes/${asked.id}`)
      .then((reply) => (reply.ok ? reply.text() : null))
      .catch(() => null);
    fetching = false;
    if (html !== null && wanted?.id === asked.id) {
      put({ id: asked.id, html });
      shown = asked;
    }
    if (wanted && wanted !== asked) load();
  }

  /** In a narrow window the panel is below the tree, where a tap would seem to do nothing. */
  function comeIntoView() {
    const isBelow = panel.offsetLeft === element.firstElementChild.offsetLeft;
    const hidden = panel.getBoundingClientRect().top + PEEK - innerHeight;
    if (tapped && isBelow && hidden > 0) panel.closest('[data-testid="stMain"]').scrollBy({ top: hidden, behavior: "smooth" });
  }

  element.addEventListener("pointerdown", () => (tapped = true), { capture: true });
  element.addEventListener("keydown", () => (tapped = false), { capture: true });
  element.addEventListener("treeselect", comeIntoView);
  panel.addEventListener("change", showScreenshot);
  return {
    /** The node as it is now. It is fetched again when `stamp` changes. */
    showNode(id, stamp) {
      wanted = { id, stamp };
      load();
    },
    showHtml(id, html) {
      put({ id, html });
      [wanted, shown] = [null, { id, stamp: null }];
    },
  };
}
