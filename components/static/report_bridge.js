// Shows HTML that the server's templates have escaped, and reports clicks on citations.
export default function ({ data, parentElement, setTriggerValue }) {
  const view = parentElement.querySelector(".md-cited");
  if (view.shown !== data) {
    view.innerHTML = view.shown = data;
  }
  view.onclick = (event) => {
    const citation = event.target.closest("[data-cite]");
    if (citation) {
      event.preventDefault();
      setTriggerValue("cited", Number(citation.dataset.cite));
    }
  };
}
