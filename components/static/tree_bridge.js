// Joins `mountTree` to Streamlit, which calls `draw` again whenever the data changes.

const mounted = new WeakMap();
let plotlyLoading = null;

function loadPlotly(src) {
  plotlyLoading ??= new Promise((resolve) => {
    const onload = () => resolve(globalThis.Plotly);
    const onerror = () => {
      plotlyLoading = null; // the cards work without edges, and the next mount tries again
      resolve(null);
    };
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
  });
  return plotlyLoading;
}

function mount(parentElement, data) {
  const bridge = { host: document.createElement("div"), lastClick: null };
  bridge.host.style.height = `${data.height}px`;
  parentElement.append(bridge.host);
  const onSelect = (id) => {
    // The token makes a second click on one node a change too, and lets Python acknowledge it.
    bridge.lastClick = `${Date.now()}-${Math.random()}`;
    bridge.send("click", { id, token: bridge.lastClick });
  };
  const plotly = loadPlotly(data.plotly);
  bridge.tree = mountTree(bridge.host, data.tree, { selected: data.selected, onSelect, plotly });
  return bridge;
}

function draw({ parentElement, data, setStateValue }) {
  if (!mounted.has(parentElement)) mounted.set(parentElement, mount(parentElement, data));
  const bridge = mounted.get(parentElement);
  bridge.send = setStateValue;
  bridge.host.style.height = `${data.height}px`;

  // Until Python has seen the latest click, its selection is old news and would make the ring flicker back.
  if (data.seen === bridge.lastClick) bridge.lastClick = null;
  bridge.tree.update(data.tree, bridge.lastClick === null ? data.selected : undefined);

  // Zoom and folds must outlive a change of data, so tear down only once the element has left the page.
  return () =>
    setTimeout(() => {
      if (!bridge.host.isConnected && mounted.delete(parentElement)) bridge.tree.destroy();
    });
}
