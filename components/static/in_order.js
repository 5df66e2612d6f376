// Follows a script that defines `draw`. `in_order.py` gives the reason.

const lastDrawn = new WeakMap();

export default function (component) {
  const { series, number, content } = component.data;
  const last = lastDrawn.get(component.parentElement);
  // An open page outlives a restart of the server, whose new session counts from one in a new series.
  if (last?.series === series && number < last.number) return undefined;
  lastDrawn.set(component.parentElement, { series, number });
  return draw({ ...component, data: content });
}
