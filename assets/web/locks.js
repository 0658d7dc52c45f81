// Which files the site's tabs are saving to, for src/platform/web/fs.rs.
//
// The program queries locks synchronously, so the other tabs' locks are cached whenever they may have changed.

/* exported locks */
const locks = (() => {
  const otherTabs = new BroadcastChannel("vida-locks");
  /** A lock that only this tab holds. Its client id identifies this tab's other locks. */
  const OWN = `vida tab ${Math.random()}`;
  /** @type {Map<string, () => void>} The function that releases each lock that this tab holds. */
  const taken = new Map();
  /** @type {Set<string | undefined>} */
  let elsewhere = new Set();

  async function refresh() {
    const { held = [] } = (await navigator.locks?.query().catch(() => {})) ?? {};
    const own = held.find((it) => it.name === OWN)?.clientId;
    elsewhere = new Set(held.filter((it) => it.clientId !== own).map((it) => it.name));
  }

  /** @param {string} name */
  function take(name) {
    const released = new Promise((release) => taken.set(name, () => release(undefined)));
    const tell = () => otherTabs.postMessage(0);
    navigator.locks?.request(name, () => (tell(), released)).then(tell, () => {});
  }

  otherTabs.onmessage = refresh;
  // A tab that closes sends no message.
  addEventListener("focus", refresh);
  take(OWN);

  return {
    refresh,
    take,
    /** @param {string} name */
    isHeld: (name) => taken.has(name) || elsewhere.has(name),

    /** @param {string} name */
    release(name) {
      taken.get(name)?.();
      taken.delete(name);
    },
  };
})();
