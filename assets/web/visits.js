// The tab's history, for src/app/visit.rs. Each entry holds a visit, which a reload or Back returns to.
//
// An open card or panel (a "sheet") adds an entry with the same key as the one before, so that Back only closes it.

/* exported visits */
const visits = (() => {
  /** @type {Entry} The current history entry, as this page last saw it. */
  let entry = { key: Math.random(), ...history.state };
  /** Whether the page itself is going back from the entry of a sheet that has been closed. */
  let isLeavingSheet = false;

  addEventListener("popstate", ({ state }) => {
    const wasLeavingSheet = isLeavingSheet;
    isLeavingSheet = false;
    if (state?.key === entry.key) {
      if (entry.isSheet && !state.isSheet && !wasLeavingSheet) input.report("back");
      entry = { ...entry, isSheet: state.isSheet };
      history.replaceState(entry, "");
      return;
    }
    entry = { key: Math.random(), ...state };
    page.element("#status").textContent = "";
    input.report({ address: [location.href, entry.visit ?? ""] });
  });

  return {
    present: () => entry.visit ?? "",

    /** @param {string} visit @param {boolean} hasSheet */
    note(visit, hasSheet) {
      if (isLeavingSheet) return;
      if (visit !== entry.visit) history.replaceState((entry = { ...entry, visit }), "");
      if (hasSheet && !entry.isSheet) {
        history.pushState((entry = { ...entry, isSheet: true }), "");
      } else if (!hasSheet && entry.isSheet) {
        isLeavingSheet = true;
        history.back();
      }
    },

    /** @param {string} fragment */
    add(fragment) {
      history.pushState((entry = { key: Math.random() }), "", `#${fragment}`);
    },
  };
})();
