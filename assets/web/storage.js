// The files that the page keeps, by their paths.
//
// The program reads and writes files synchronously, so all are held in memory. Each change is passed on to the browser
// and to the site's other tabs. Decks, worlds and hunts are in IndexedDB. Settings are in localStorage, which
// index.html can read before anything has loaded.

/** @typedef {{ bytes: Uint8Array, time: number }} StoredFile */

/* exported storage */
const storage = (() => {
  const PREFIX = "vida:";
  /** @type {Map<string, StoredFile>} */
  const held = new Map();
  const otherTabs = new BroadcastChannel("vida-files");
  /** @type {IDBDatabase | undefined} */
  let database;
  let hasWarned = false;
  let hasAskedToPersist = false;

  /** @param {string} path */
  const isSetting = (path) => /^\/(settings|cache)\//.test(path);

  /** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
  const answerTo = (request) =>
    new Promise((resolve, reject) => {
      request.onsuccess = () => resolve(request.result);
      request.onerror = () => reject(request.error);
    });

  /** The connection is opened again if the browser has closed it, as iOS does to a tab that was hidden. */
  async function connect() {
    if (database) return database;
    const request = indexedDB.open("vida", 1);
    request.onupgradeneeded = () => request.result.createObjectStore("files");
    database = await answerTo(request);
    database.onclose = database.onversionchange = () => (database?.close(), (database = undefined));
    return database;
  }

  /** Stores `file` in the browser, or without one removes `path`. @param {string} path @param {StoredFile} [file] */
  async function keep(path, file) {
    if (isSetting(path)) {
      if (!file) return localStorage.removeItem(PREFIX + path);
      return localStorage.setItem(PREFIX + path, `${file.time} ${new TextDecoder().decode(file.bytes)}`);
    }
    const transaction = (database ?? (await connect())).transaction("files", "readwrite");
    const store = transaction.objectStore("files");
    void (file ? store.put(file, path) : store.delete(path));
    // A reload would abandon a transaction that is still waiting for its requests.
    transaction.commit?.();
    await new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
  }

  /** @param {string} path @param {StoredFile} [file] */
  const hold = (path, file) => void (file ? held.set(path, file) : held.delete(path));

  /** @param {string} path @param {StoredFile} [file] */
  function change(path, file) {
    hold(path, file);
    otherTabs.postMessage([path, file]);
    keep(path, file).catch(() => {
      if (!hasWarned) input.report("unstored");
      hasWarned = true;
    });
  }

  async function loadDatabase() {
    const store = (await connect()).transaction("files").objectStore("files");
    const [paths, all] = await Promise.all([answerTo(store.getAllKeys()), answerTo(store.getAll())]);
    paths.forEach((path, place) => held.has(String(path)) || held.set(String(path), all[place]));
  }

  /**
   * Loads a Web Storage area. An entry is the time of writing, a space, and the text. Version 1 kept all files here,
   * so all but settings move to IndexedDB. An entry is removed only once it is stored there.
   * @param {Storage} area
   */
  async function loadArea(area) {
    for (const [key, entry] of Object.entries(area).filter(([key]) => key.startsWith(PREFIX))) {
      const path = key.slice(PREFIX.length);
      const file = { time: parseInt(entry), bytes: new TextEncoder().encode(entry.slice(entry.indexOf(" ") + 1)) };
      if (!path.endsWith(".lock") && file.time >= (held.get(path)?.time ?? 0)) held.set(path, file);
      if (!isSetting(path)) await keep(path, held.get(path)).then(() => area.removeItem(key), () => {});
    }
  }

  otherTabs.onmessage = ({ data: [path, file] }) => hold(path, file);

  return {
    /** A browser may refuse any kind of storage, which then counts as empty. */
    async load() {
      for (const load of [loadDatabase, async () => loadArea(localStorage), async () => loadArea(sessionStorage)]) {
        await load().catch(() => {});
      }
    },

    /** @param {string} path */
    get: (path) => held.get(path),
    paths: () => [...held.keys()],
    /** @param {string} path */
    remove: (path) => held.has(path) && change(path),

    /** @param {string} path @param {Uint8Array} bytes */
    put(path, bytes) {
      change(path, { bytes: bytes.slice(), time: Math.max(Date.now(), (held.get(path)?.time ?? 0) + 1) });
      // Firefox asks the user, so this waits until they have made a deck, a drawing or a hunt.
      if (hasAskedToPersist || isSetting(path) || /\.(seen|given)\.toml$|last-visit/.test(path)) return;
      hasAskedToPersist = true;
      navigator.storage?.persist?.().catch(() => {});
    },
  };
})();
