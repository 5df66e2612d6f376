// Takes the view and the focus to the tree as the dialog with "Show in the tree" closes. Until then the page is inert.
// Any later, and the scroll could carry off a menu that has been opened since.
window.mdShowInTree ??= ({ target }) => {
  if (!target.closest(".st-key-show-in-tree button")) return;
  const closing = new MutationObserver(() => {
    const tree = document.querySelector(".mt-tree");
    if (target.isConnected || tree?.closest("[inert]")) return;
    closing.disconnect();
    tree?.scrollIntoView({ block: "center" });
    const panes = [...(tree?.querySelectorAll('[tabindex="0"]') ?? [])];
    panes.find((pane) => pane.offsetParent)?.focus({ preventScroll: true });
  });
  closing.observe(document.body, { childList: true, subtree: true, attributeFilter: ["inert"] });
};
window.addEventListener("click", window.mdShowInTree, { capture: true });
