// The presenter's screen, for src/platform/web/second_window.rs.
//
// The screen is a tab with no script of its own. This page draws its frames on an offscreen canvas and copies them to
// the tab, so the two are always in sync.

/* exported presenter */
const presenter = (() => {
  /** Milliseconds that the tab waits for this page to reload before it closes itself. */
  const PATIENCE = 20_000;
  const unseen = document.createElement("canvas");
  let title = "";
  /** @type {Window | null} */
  let tab = null;
  /** @type {CanvasRenderingContext2D | null} */
  let pen = null;
  /** @type {object[]} */
  const reports = [];

  /** @param {object} what */
  function report(what) {
    reports.push(what);
    input.wake();
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const { key, code, repeat, shiftKey: shift, altKey: alt, ctrlKey: ctrl, metaKey: meta } = event;
    const pressed = event.type === "keydown";
    if (/^F1[12]$/.test(key)) return;
    report({ key: { key, code, pressed, repeat, shift, alt, ctrl, meta } });
    if (pressed && [...key].length === 1 && !meta && ctrl === alt) report({ text: key });
    if (!(ctrl || meta) || key !== "v") event.preventDefault();
  }

  /** @param {Window} opened */
  function listen(opened) {
    for (const type of /** @type {const} */ (["keydown", "keyup"])) opened.addEventListener(type, onKey);
    for (const type of /** @type {const} */ (["pointerdown", "pointerup"])) {
      opened.addEventListener(type, ({ x, y, button }) => {
        report({ pointer: [x, y] });
        report({ button: [[x, y], button, type === "pointerdown"] });
      });
    }
    opened.addEventListener("pointermove", ({ x, y }) => report({ pointer: [x, y] }));
    opened.document.documentElement.addEventListener("pointerleave", () => report({ pointer: null }));
    opened.addEventListener("wheel", ({ deltaX, deltaY }) => report({ wheel: [-deltaX, -deltaY] }));
    opened.addEventListener("paste", (event) => report({ paste: event.clipboardData?.getData("text/plain") ?? "" }));
    opened.addEventListener("contextmenu", (event) => event.preventDefault());
    opened.addEventListener("resize", () => report({ pointer: null }));
    opened.addEventListener("pagehide", () => awaitReload(opened, opened.document));
    // While this page is hidden its own timers hardly run.
    const tick = () => {
      if (document.hidden) input.wake();
      opened.requestAnimationFrame(tick);
    };
    tick();
  }

  /** Gives the tab its canvas. @param {Window} opened */
  function furnish(opened) {
    const canvas = opened.document.createElement("canvas");
    opened.document.body.replaceChildren(canvas);
    opened.document.title = canvas.ariaLabel = title;
    canvas.style.cssText = "position: fixed; inset: 0; width: 100%; height: 100%; background: #0a0e1c; touch-action: none";
    pen = canvas.getContext("2d");
    listen(opened);
    report({ pointer: null });
  }

  /** Waits for the tab to close or reload. A reloaded tab is empty. @param {Window} opened @param {Document} old */
  function awaitReload(opened, old) {
    const timer = setInterval(() => {
      try {
        const hasReloaded = !opened.closed && opened.document !== old && opened.document.body;
        if (hasReloaded) furnish(opened);
        if (hasReloaded || opened.closed) clearInterval(timer);
      } catch {
        // The tab has navigated to another site.
        clearInterval(timer);
        tab = null;
      }
      input.wake();
    }, 50);
  }

  // If this page is being reloaded, it finds the tab again by its name. Otherwise the tab closes itself.
  addEventListener("pagehide", () => {
    if (tab && !tab.closed) tab.document.body.dataset.closing = String(tab.setTimeout("close()", PATIENCE));
    // Forget the tab, or the program would close it as it ends.
    tab = null;
  });

  return {
    canvas: () => unseen,
    close: () => tab?.close(),
    isClosed: () => tab?.closed ?? true,
    take: () => JSON.stringify(reports.splice(0)),

    /** @param {string} itsTitle */
    open(itsTitle) {
      title = itsTitle;
      tab = window.open("", "vida-presenter", "popup,width=1180,height=720");
      if (!tab) return false;
      tab.clearTimeout(Number(tab.document.body.dataset.closing));
      furnish(tab);
      return true;
    },

    measures() {
      const scale = tab?.devicePixelRatio || 1;
      return new Float32Array([(tab?.innerWidth ?? 1) * scale, (tab?.innerHeight ?? 1) * scale, scale]);
    },

    show() {
      if (!pen) return;
      const { width, height } = unseen;
      if (pen.canvas.width !== width || pen.canvas.height !== height) Object.assign(pen.canvas, { width, height });
      pen.drawImage(unseen, 0, 0);
    },
  };
})();
