// Keys, text, pastes and dropped files, for src/platform/web/input.rs.
//
// While a text field on the canvas has focus, a hidden <input> has the browser's focus. That opens a phone's keyboard,
// and lets accents and suggestions be composed.

/* exported input */
const input = (() => {
  /** With Ctrl or Command, Vida handles only these keys. The browser keeps the rest, such as reload and zoom. */
  const SHORTCUTS = /^([agkosyz]|Backspace|Arrow.*)$/i;
  const BROWSER_KEYS = /^(F3|F6|F7|F10|F12)$/;
  const keyboard = /** @type {HTMLInputElement} */ (page.element("#keyboard"));
  /** @type {(object | string)[]} */
  const reports = [];
  /** The text of the hidden field that has already been reported. */
  let typed = "";
  let isShiftDown = false;
  let wake = () => {};

  /** @param {object | string} what */
  function report(what) {
    reports.push(what);
    if (!page.hasFailed()) wake();
  }

  /** @param {Partial<KeyboardEvent>} event @param {boolean} pressed */
  function reportKey({ key = "", code = "", repeat = false, ...held }, pressed) {
    const [shift, alt, ctrl, meta] = [held.shiftKey, held.altKey, held.ctrlKey, held.metaKey].map(Boolean);
    report({ key: { key, code, pressed, repeat, shift, alt, ctrl, meta } });
  }

  /** @param {Partial<KeyboardEvent>} event */
  function tap(event) {
    reportKey(event, true);
    reportKey({ key: event.key }, false);
  }

  function forgetTyped() {
    keyboard.value = typed = "";
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    // Otherwise winit would report the key too.
    event.stopPropagation();
    if (page.hasFailed() || clipboard.isShowing() || event.isComposing || event.keyCode === 229) return;
    const { key, code, repeat, shiftKey, altKey, metaKey } = event;
    // Windows reports AltGr as Ctrl and Alt.
    const ctrlKey = event.ctrlKey && !altKey;
    const [isDown, isShortcut] = [event.type === "keydown", ctrlKey || metaKey];
    const isLetter = [...key].length === 1 && !isShortcut;
    isShiftDown = shiftKey;
    const isBrowsers = isShortcut
      ? !SHORTCUTS.test(key) && !/^([cx]|Control|Meta|Shift)$/i.test(key)
      : BROWSER_KEYS.test(key) || (altKey && !isLetter && key !== "Alt");
    if (isBrowsers) return;
    reportKey({ key, code, repeat, shiftKey, altKey, ctrlKey, metaKey }, isDown);
    if (!isDown || (event.target === keyboard && (isLetter || key === "Dead" || key === "Shift"))) return;
    if (isLetter) report({ text: key });
    event.preventDefault();
    forgetTyped();
  }

  /** A suggestion may rewrite a word, so the changed part is deleted with Backspace and typed again. */
  function onInput() {
    const [before, after] = [[...typed], [...keyboard.value]];
    let same = 0;
    while (same < before.length && before[same] === after[same]) same++;
    for (let count = same; count < before.length; count++) tap({ key: "Backspace" });
    if (same < after.length) report({ text: after.slice(same).join("") });
    typed = keyboard.value;
  }

  /** @param {DataTransfer | null} data @param {boolean} asStamp */
  function receive(data, asStamp) {
    if (data?.files[0]) return void files.take(data.files[0]).then((file) => report({ file }));
    const text = data?.getData("text/plain") ?? "";
    if (document.activeElement !== keyboard) clipboard.notePaste(text);
    const command = page.isMac() ? { metaKey: true } : { ctrlKey: true };
    if (asStamp && document.activeElement !== keyboard) tap({ key: "V", shiftKey: true, ...command });
    else report({ paste: text });
  }

  for (const type of /** @type {const} */ (["keydown", "keyup"])) addEventListener(type, onKey, true);
  keyboard.addEventListener("input", onInput);
  keyboard.addEventListener("focus", forgetTyped);
  // Android sends no key name, even for a Backspace with nothing to delete.
  keyboard.addEventListener("beforeinput", ({ inputType }) => {
    if (inputType === "deleteContentBackward" && typed === "") tap({ key: "Backspace" });
  });
  addEventListener("paste", (event) => {
    event.preventDefault();
    receive(event.clipboardData, isShiftDown);
  });
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    receive(event.dataTransfer, false);
  });
  // The browser swallows the Escape that leaves full screen. Opening the presenter's tab also leaves full screen.
  document.addEventListener("fullscreenchange", () => {
    if (!page.isFullscreen() && presenter.isClosed()) tap({ key: "Escape" });
  });
  document.addEventListener("visibilitychange", () => wake());
  // The page itself never scrolls or zooms, and the right button drags the world. `gesturestart` is Safari's pinch.
  for (const type of ["wheel", "contextmenu", "touchend", "gesturestart", "mousedown"]) {
    const prevent = (/** @type {Event} */ event) => event.cancelable && event.preventDefault();
    page.canvas().addEventListener(type, prevent, { passive: false });
  }
  page.canvas().addEventListener("pointerdown", () => {
    forgetTyped();
    if (document.activeElement !== keyboard) page.canvas().focus();
  });
  // iOS covers the page with its keyboard instead of resizing the page.
  visualViewport?.addEventListener("resize", () => {
    const isTyping = document.activeElement === keyboard && visualViewport?.scale === 1;
    document.body.style.height = isTyping ? `${visualViewport?.height}px` : "";
  });

  return {
    report,
    wake: () => page.hasFailed() || wake(),
    take: () => JSON.stringify(reports.splice(0)),

    /** @param {() => void} onReport */
    listen(onReport) {
      wake = onReport;
    },

    /** @param {boolean} isTyping */
    setTyping(isTyping) {
      if (isTyping) keyboard.focus({ preventScroll: true });
      else if (document.activeElement === keyboard) page.canvas().focus();
    },
  };
})();
