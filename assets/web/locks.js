// Which files the site's tabs are saving to, for src/platform/web/fs.rs.
//
// The program asks without waiting, so the other tabs' locks are looked up whenever they may have changed.

/* exported locks */
const locks = (() => {
  const otherTabs = new BroadcastChannel("vida-locks");
  /** Its holder is this tab, which tells this tab's other locks from the rest. */
  const OWN = `vida tab ${Math.random()}`;
  /** @type {Map<string, () => void>} What releases each of this tab's. */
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
  // A tab that is closed tells nobody.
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
