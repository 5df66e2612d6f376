// A slider that the page can move too. Streamlit's own mistakes such a move for the user's, and stops the replay.

export default function ({ parentElement, data, setTriggerValue }) {
  const slider = parentElement.querySelector("input");
  slider.max = data.last;
  slider.oninput = () => {
    slider.dataset.touched = Date.now();
    setTriggerValue("moved", { to: slider.valueAsNumber });
  };
  // Just after a move, the page's position is old news.
  if (!slider.matches(":active") && Date.now() - (slider.dataset.touched ?? 0) > 300) slider.value = data.at;
}
