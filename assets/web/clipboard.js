// The clipboard, for src/platform/web/window.rs.
//
// Safari allows a clipboard write only within a user gesture, but accepts a promise of the text. So the write starts
// with the user's command, and gets its text later.

/* exported clipboard */
const clipboard = (() => {
  const dialog = /** @type {HTMLDialogElement} */ (page.element("#copy"));
  /** @type {string | undefined} The text of the latest paste event. */
  let pasted;
  /** @type {{ give: (text?: string) => void, isWritten: Promise<boolean> } | undefined} */
  let prepared;

  /** Shows a text that could not be copied, for the user to copy. @param {string} text */
  function show(text) {
    const field = /** @type {HTMLTextAreaElement} */ (page.element("#copy textarea"));
    field.value = text;
    if (!dialog.open) dialog.showModal();
    field.select();
  }

  dialog.addEventListener("close", () => page.canvas().focus());

  return {
    isShowing: () => dialog.open,

    /** @param {string} text */
    notePaste(text) {
      pasted = text;
    },

    async read() {
      const text = pasted;
      pasted = undefined;
      return text ?? navigator.clipboard?.readText().catch(() => undefined);
    },

    prepare() {
      // The last command may have had nothing to copy.
      prepared?.give();
      if (!navigator.clipboard?.write || typeof ClipboardItem === "undefined") return;
      /** @type {(text?: string) => void} */
      let give = () => {};
      /** @type {Promise<Blob>} */
      const blob = new Promise((resolve, reject) => {
        give = (text) => (text === undefined ? reject(new Error("no text")) : resolve(new Blob([text], { type: "text/plain" })));
      });
      blob.catch(() => {});
      const write = navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
      prepared = { give, isWritten: write.then(() => true, () => false) };
    },

    /** @param {string} text */
    async write(text) {
      const begun = prepared;
      prepared = undefined;
      begun?.give(text);
      const isWritten = (begun && (await begun.isWritten)) || (await navigator.clipboard?.writeText(text).then(() => true, () => false));
      if (!isWritten) show(text);
      return isWritten;
    },
  };
})();
