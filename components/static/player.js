// Plays a run back. It has all the frames, so the server hears only whether the end is showing.

const SHAPES = { play: "M5 3l8 5l-8 5Z", pause: "M5.5 3v10M10.5 3v10", next: "M3 3.5l6.5 4.5L3 12.5ZM12.5 3.5v9" };

function mount(element, { run, frames, columns, figure, grid, height, plotly, sought }) {
  const last = frames.length - 1;
  const pace = Math.min(1000, 60_000 / frames.length); // a long run plays faster, but lingers on a person's steps
  const play = button("md-play", null, () => (timer ? seek(at) : seek(at === last ? 0 : at, true)));
  const nextWave = button("md-next", null, skipWave, icon(SHAPES.next), "Next wave");
  const slider = make("input", "", { type: "range", min: 0, max: last, "aria-label": "Step of the run" });
  const [moment, explorer, host] = [make("div", ""), make("div", ""), make("div", "")];
  const answer = make("div", ""); // above the tree, where it is in view, and below the controls, which must not move
  element.className = "md-player";
  element.style.setProperty("--md-height", `${height}px`);
  host.style.height = "var(--md-height)";
  explorer.append(host);
  element.append(make("div", "md-transport", {}, play, nextWave, slider), moment, answer, explorer);
  let page = null;
  let at = 0;
  let timer = 0;
  let cards = new Map();
  let selected = frames[0].changed;

  function treeNow() {
    cards = new Map(frames.slice(0, at + 1).flatMap((frame) => frame.cards.map((card) => [card.id, card])));
    const present = (card) => ({ ...card, html: null, children: card.children.filter((id) => cards.has(id)) });
    return { nodes: [...cards.values()].map(present), columns, figure, grid };
  }

  /** A node that was not yet as it is now comes with the little that is known of it then. */
  function inspect(id) {
    selected = id;
    const { html } = cards.get(id);
    if (html) inspector.showHtml(id, html);
    else inspector.showNode(id, "now");
  }

  function seek(to, playing = false) {
    const moved = frames[to].changed !== frames[at].changed;
    at = to;
    clearTimeout(timer);
    timer = playing && at < last ? setTimeout(() => seek(at + 1, true), pace * (at && frames[at].steered ? 2.5 : 1)) : 0;
    const title = timer ? "Pause" : "Play";
    if (play.textContent !== title) play.replaceChildren(icon(timer ? SHAPES.pause : SHAPES.play), title);
    slider.value = at;
    patch(moment, frames[at].moment);
    const data = treeNow();
    inspect(moved || !cards.has(selected) ? frames[at].changed : selected);
    tree.update(data, selected);
    report();
  }

  function skipWave() {
    const next = frames.findIndex((frame) => frame.wave > frames[at].wave);
    seek(next < 0 ? last : next);
  }

  let reported = false;
  function report() {
    answer.hidden = at !== last || !page?.data.answer;
    if (page && reported !== (at === last)) page.setStateValue("ended", (reported = at === last));
  }

  function find({ id }) {
    if (!cards.has(id)) return;
    inspect(id);
    tree.update(treeNow(), id);
  }

  answer.addEventListener("click", (event) => {
    const citation = event.target.closest("[data-cite]");
    if (!citation) return;
    event.preventDefault();
    page.setTriggerValue("cited", citation.dataset.cite);
  });

  const tree = mountTree(host, treeNow(), { selected, onSelect: inspect, plotly: loadPlotly(plotly) });
  const inspector = mountInspector(explorer, run);
  slider.addEventListener("input", () => seek(slider.valueAsNumber));
  seek(0, true);
  return {
    update(component) {
      page = component;
      patch(answer, page.data.answer);
      if (page.data.sought?.token !== sought?.token && (sought = page.data.sought)) find(sought);
      report();
    },
    destroy() {
      clearTimeout(timer);
      tree.destroy();
    },
  };
}
