// The graph view: a Plotly figure of the edges, with the cards and wave headings pinned to its axes.

const PLOT_CONFIG = { staticPlot: true, displayModeBar: false, showSendToCloud: false };
const AIM_MS = 1200;
const SIDES = { up: [0, -1], down: [0, 1], left: [-1, 0], right: [1, 0] };

function createGraph(actions, plotlyReady) {
  const headings = make("div", "mt-headings");
  const plot = make("div", "mt-plot", { "aria-hidden": true });
  const cards = make("div", "mt-cards");
  const label = "Research tree. Drag or use the arrow keys to move; the outline lists the same questions.";
  const stage = make("div", "mt-stage", { role: "group", tabindex: 0, "aria-label": label }, plot, cards);
  const element = make("div", "mt-graph", {}, headings, stage);
  const camera = createCamera(stage, paint);
  const syncCards = keyedChildren(cards, createCard);
  const hints = Object.keys(SIDES).map(createHint);
  let view = null;
  let plotly = null;
  let pitch = 0;
  let frame = 0;
  let aiming = 0;
  let plotted = "";

  function createCard(id) {
    const card = button("mt-card", null, () => actions.select(id));
    card.addEventListener("dblclick", () => camera.scale < READABLE_SCALE && centre(id));
    const fold = button("mt-fold", null, () => toggleInPlace(id));
    // Out of the tab order: hundreds of stops would be a trap, and the outline serves the keyboard.
    setAttributes(card, { "data-node": id, tabindex: -1 });
    setAttributes(fold, { "data-fold": id, tabindex: -1 });
    return make("div", "mt-node", {}, card, fold);
  }

  /** The wheel is left to the page, so each side says how many cards lie beyond it, and goes there. */
  function createHint(side) {
    const count = make("span", "");
    const hint = button(`mt-more mt-${side}`, null, () => camera.page(...SIDES[side]), icon(ICONS.chevron), count);
    hint.hidden = true;
    stage.append(hint);
    return (boxes) => {
      const beyond = boxes.filter((box) => camera.beyond(box)[side]).length;
      hint.hidden = !beyond;
      count.textContent = `${beyond} more`;
      hint.setAttribute("aria-label", `${beyond} more: move ${side}`);
    };
  }

  function toggleInPlace(id) {
    const row = view.shown.get(id).row;
    actions.toggle(id);
    const shift = (row - view.shown.get(id).row) * ROW_PITCH * camera.scale;
    if (camera.mode === "manual") camera.panBy(0, shift);
    else refit();
  }

  function drawCard(wrapper, node) {
    const [card, fold] = wrapper.children;
    // A large tree changes a card or two at a time, and touching the others would have them all laid out again.
    const look = JSON.stringify([node, pitch, node.id === view.selected, view.matchOf(node.id)]);
    if (wrapper.look === look) return;
    wrapper.look = look;
    const { x, y, width, height } = cardBox(node, pitch);
    wrapper.style.cssText = `left:${x}px;top:${y}px;width:${width}px;height:${height}px`;
    fillNode(card, node);
    setAttributes(card, {
      "aria-label": card.title,
      "aria-current": node.id === view.selected,
      "data-status": node.status,
      "data-root": node.parent === null ? "" : null,
      "data-match": view.matchOf(node.id),
    });
    const action = node.hides ? `Unfold ${node.hides} hidden` : "Fold this branch";
    fold.hidden = !node.children.length;
    fold.textContent = node.hides ? `+${node.hides}` : "−";
    setAttributes(fold, { title: action, "aria-label": action, "aria-expanded": !node.hides });
  }

  function render(next) {
    view = next;
    if (!stage.clientWidth) return;
    Object.assign(camera, { width: stage.clientWidth, height: stage.clientHeight });
    // Columns follow the width on offer, never the data: three fit a narrow frame and four a wide one.
    const across = camera.width < 800 ? 3 : 4;
    pitch = Math.round(clamp(((camera.width - 2 * MARGIN) / 0.86 + GUTTER) / across, 236, 320));
    const nodes = [...view.shown.values()];
    const columns = Math.max(0, ...nodes.map((node) => node.column)) + 1;
    const rows = Math.max(0, ...nodes.map((node) => node.row)) + 1;
    camera.world = { width: columns * pitch - GUTTER, height: rows * ROW_PITCH - ROW_GAP };

    const wrappers = syncCards(nodes);
    for (const node of nodes) drawCard(wrappers.get(node.id), node);
    headings.replaceChildren(...view.columns.slice(0, columns).map(createHeading));
    if (!aiming) camera.refit();
    paint();
  }

  function createHeading({ title, reason }) {
    const text = make("span", "mt-reason", { dir: "auto" }, reason);
    return make("div", "mt-heading", { title: reason || null }, make("span", "mt-wave", {}, title), text);
  }

  /** Apply the camera to the cards, the headings and the figure within one frame, so that they move as one. */
  function paint() {
    if (!view || !pitch) return;
    const { x, y, scale } = camera;
    cards.style.transform = `translate(${x}px, ${y}px) scale(${scale})`;
    headings.style.cssText = `--mt-x:${x}px;--mt-pitch:${pitch * scale}px`;
    element.classList.toggle("mt-far", scale < 0.45);
    const boxes = [...view.shown.values()].map((node) => cardBox(node, pitch));
    for (const showHint of hints) showHint(boxes);
    actions.moved(camera);
    frame ||= requestAnimationFrame(drawEdges);
  }

  function drawEdges() {
    frame = 0;
    if (!plotly) return;
    const { x, y, scale, width, height } = camera;
    const layout = { ...structuredClone(view.figure.layout), width, height };
    layout.xaxis.range = [-x / scale, (width - x) / scale];
    layout.yaxis.range = [(height - y) / scale, -y / scale];
    const traces = edgeTraces(view.figure.data, view.shown, view.selected, pitch, [-y / scale, (height - y) / scale]);
    const figure = JSON.stringify([traces, layout]);
    if (figure !== plotted) plotly.react(plot, traces, layout, PLOT_CONFIG);
    plotted = figure;
  }

  function refit() {
    camera.refit();
    paint();
  }

  function centre(id, within = false) {
    if (view.shown.has(id) && stage.clientWidth) camera.centreOn(cardBox(view.shown.get(id), pitch), within);
  }

  function reveal(id) {
    const node = view.shown.get(id);
    if (node && Object.values(camera.beyond(cardBox(node, pitch))).includes(true)) centre(id, true);
  }

  // While the pointer is homing in on a card, auto-fit waits: the card must not slip from under it.
  stage.addEventListener("pointermove", () => {
    clearTimeout(aiming);
    aiming = setTimeout(() => {
      aiming = 0;
      if (!actions.pressed()) refit();
    }, AIM_MS);
  });
  const resizes = new ResizeObserver(() => {
    if (!view) return;
    // A place that was moved to in a frame of another width would leave the tree off to one side.
    const misplaced = camera.mode === "manual" && stage.clientWidth && Math.abs(stage.clientWidth - camera.width) > 100;
    if (misplaced) camera.mode = "auto";
    render(view);
    if (misplaced) reveal(view.selected);
  });
  resizes.observe(stage);
  // Cards do not wait for the library's several megabytes; the edges follow when it is there.
  Promise.resolve(plotlyReady).then((library) => {
    plotly = library;
    paint();
  });

  function destroy() {
    resizes.disconnect();
    clearTimeout(aiming);
    plotly?.purge(plot);
    plotly = null;
  }

  return { element, camera, render, refit, centre, reveal, destroy };
}
