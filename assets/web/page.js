// The page as a window, for src/platform/web/window.rs.

/* exported page */
const page = (() => {
  /** A screen whose shorter side is below this many CSS pixels gets the phone layout. */
  const PHONE = 500;
  const MIB = 1 << 20;
  /** In pixels. A wider word would not fit in egui's font atlas, and is squeezed. */
  const WIDEST_WORD = 2000;

  /** @param {string} selector */
  const element = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
  const cover = element("#cover");
  let [width, height] = [0, 0];
  let hasFailed = false;
  let wantsFullscreen = false;
  let wantsAwake = false;
  let isAskingToStayAwake = false;
  /** @type {WakeLockSentinel | undefined} */
  let wakeLock;
  
  /** Sets a live region's text if it differs, since every write is read out. @param {string} id @param {string} text */
  function say(id, text) {
    if (element(id).textContent !== text) element(id).textContent = text;
  }

  /** Full screen needs a user gesture, so a request waits for the next key or touch. */
  function enterFullscreen() {
    if (!wantsFullscreen || !navigator.userActivation?.isActive) return;
    wantsFullscreen = false;
    document.documentElement.requestFullscreen?.({ navigationUI: "hide" }).catch(() => {});
  }

  /** A browser releases the wake lock whenever the tab is hidden, and Safari grants it only within a gesture. */
  async function lockAwake() {
    if (!wantsAwake || document.hidden || isAskingToStayAwake || (wakeLock && !wakeLock.released)) return;
    isAskingToStayAwake = true;
    wakeLock = await navigator.wakeLock.request().catch(() => undefined);
    isAskingToStayAwake = false;
    if (!wantsAwake) await letSleep();
  }

  async function letSleep() {
    const lock = wakeLock;
    wakeLock = undefined;
    await lock?.release();
  }

  // A key press allows only one privileged action, and F4 needs it to open the presenter's tab.
  addEventListener("keydown", ({ key }) => key === "F4" || enterFullscreen(), true);
  addEventListener("pointerup", enterFullscreen, true);
  for (const type of ["keydown", "pointerup"]) addEventListener(type, lockAwake, true);
  document.addEventListener("visibilitychange", lockAwake);

  const channel = new MessageChannel();
  /** @type {(() => void)[]} */
  const waiting = [];
  channel.port1.onmessage = () => waiting.shift()?.();

  return {
    element,
    canvas: () => element("canvas"),
    /** @param {string} query */
    matches: (query) => matchMedia(query).matches,
    isMac: () => /Mac|iPhone|iPad/.test(navigator.platform),
    /** Ignores the height lost to an on-screen keyboard, so that a tablet does not become a phone. */
    isPhone() {
      if (innerWidth !== width || document.activeElement?.id !== "keyboard") height = innerHeight;
      width = innerWidth;
      return Math.min(width, height) < PHONE;
    },
    isHidden: () => document.hidden,
    isFullscreen: () => Boolean(document.fullscreenElement),
    site: () => (files.isPacked ? undefined : location.href.split("#")[0]),

    /** The bytes that cells may fill: a share of the device's memory, which only Chromium reports. */
    memoryLimit() {
      const memory = Math.min(navigator.deviceMemory ?? 4, 8) * 1024 * MIB;
      return memory / (page.isPhone() || page.matches("(pointer: coarse)") ? 32 : 8);
    },

    /** Yields by a message. A timer would take at least 4 ms, or 1 s in a hidden tab. @returns {Promise<void>} */
    nextTurn: () =>
      new Promise((resolve) => {
        waiting.push(resolve);
        channel.port2.postMessage(0);
      }),

    /** @param {boolean} isWanted */
    setFullscreen(isWanted) {
      wantsFullscreen = isWanted;
      if (isWanted) enterFullscreen();
      else if (document.fullscreenElement) document.exitFullscreen().catch(() => {});
    },

    /** @param {boolean} isWanted */
    keepAwake(isWanted) {
      wantsAwake = isWanted && "wakeLock" in navigator;
      void (wantsAwake ? lockAwake() : letSleep());
      return wantsAwake;
    },

    /** @param {string} title */
    setTitle(title) {
      document.title = title;
      page.canvas().ariaLabel = title;
    },

    /** Draws text in white on transparent, for platform/web/letters.rs. @param {string} text @param {number} size */
    drawLetter(text, size) {
      const [margin, side] = [Math.ceil(size / 4), Math.ceil(1.75 * size)];
      const room = Math.min((1 + text.length) * side, WIDEST_WORD);
      const pen = new OffscreenCanvas(room, side).getContext("2d", { willReadFrequently: true });
      if (!pen) return undefined;
      Object.assign(pen, { font: `${size}px sans-serif`, fillStyle: "white" });
      const [baseline, advance] = [side - 2 * margin, Math.min(pen.measureText(text).width, room - 2 * margin)];
      const width = Math.ceil(advance) + 2 * margin;
      pen.fillText(text, margin, baseline, Math.max(advance, 1));
      const pixels = new Uint8Array(pen.getImageData(0, 0, width, side).data.buffer);
      return { pixels, measures: new Float32Array([-margin, -baseline, width, side, advance]) };
    },

    /** Called after each frame. @param {string} status @param {string} notice @param {string} language */
    showStatus(status, notice, language) {
      if (hasFailed) return;
      cover.hidden = true;
      if (document.documentElement.lang !== language) document.documentElement.lang = language;
      say("#status", status);
      say("#notice", notice);
    },

    /** @param {string} cause @param {boolean} lacksGpu */
    showFailure(cause, lacksGpu) {
      if (hasFailed) return;
      hasFailed = true;
      cover.hidden = false;
      cover.className = lacksGpu ? "lacking" : "failed";
      say("#cause", cause);
      const heading = element(`[data-when=lacking] [lang=${document.documentElement.lang}] h2`);
      say("#status", lacksGpu ? heading.textContent ?? "" : cause);
      const picture = files.request("picture.png").then((response) => response.blob());
      picture.then((it) => element("#cover img").setAttribute("src", URL.createObjectURL(it)), () => {});
    },

    hasFailed: () => hasFailed,
  };
})();
