// A virtual file system, for src/platform/web/fs.rs. A path's folder decides where the file is kept:
//
//   /chosen/      in memory, until it is read: a file that was picked, dropped or pasted
//   none          nowhere: writing a bare name downloads the file
//   any other     in storage.js

/* exported files */
const files = (() => {
  /** The name of the cache for slides that open at a late generation, and its most entries. */
  const SLIDES = "vida-slides";
  const MOST_CACHED = 32;
  const TYPES = new Map([["png", "image/png"], ["gif", "image/gif"], ["html", "text/html"]]);
  /** A file must fit twice in the program's memory. */
  const LARGEST_CHOSEN = 1 << 29;
  /** @type {Map<string, Uint8Array>} */
  const chosen = new Map();
  let chosenCount = 0;
  /** @type {Record<string, string> | null} In a single-file talk, the site's files, gzipped in base 64. */
  const packed = JSON.parse(document.getElementById("site")?.textContent ?? "null");

  /** @param {string} name @param {Uint8Array<ArrayBuffer>} bytes */
  function download(name, bytes) {
    const type = TYPES.get(name.split(".").pop() ?? "") ?? "application/octet-stream";
    const href = URL.createObjectURL(new Blob([bytes], { type }));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  /** Makes a user's file readable, and returns its path. @param {File} file */
  async function take(file) {
    const path = `/chosen/${++chosenCount}/${file.name}`;
    const bytes = file.size > LARGEST_CHOSEN ? undefined : await file.arrayBuffer().catch(() => {});
    if (bytes) chosen.set(path, new Uint8Array(bytes));
    return path;
  }

  /** Fetches one of the site's files. @param {string} name */
  async function request(name) {
    if (!packed) {
      const response = await fetch(name);
      if (!response.ok) throw new Error(`${name}: ${response.status} ${response.statusText}`);
      return response;
    }
    const zipped = await fetch(`data:application/gzip;base64,${packed[name]}`);
    return new Response(zipped.body?.pipeThrough(new DecompressionStream("gzip")));
  }

  return {
    isPacked: packed !== null,
    take,
    request,

    /** @param {string} path */
    read(path) {
      if (!path.startsWith("/chosen/")) return storage.get(path)?.bytes;
      const bytes = chosen.get(path);
      chosen.delete(path);
      if (bytes) return bytes;
      throw new Error("the browser gave no bytes of it, or it is over 512 MiB");
    },

    /** @param {string} path @param {Uint8Array<ArrayBuffer>} bytes */
    write: (path, bytes) => (path.startsWith("/") ? storage.put(path, bytes) : download(path, bytes)),

    remove: storage.remove,
    paths: storage.paths,
    /** @param {string} path */
    modified: (path) => storage.get(path)?.time,
    /** @param {string} path */
    length: (path) => storage.get(path)?.bytes.length ?? 0,

    /** Opens the file picker. Call this within a user gesture. The chosen file is reported like a dropped one. */
    choose() {
      const picker = /** @type {HTMLInputElement} */ (page.element("#picker"));
      picker.value = "";
      picker.onchange = () => picker.files?.[0] && take(picker.files[0]).then((file) => input.report({ file }));
      picker.click();
    },

    /** @param {string} name */
    async loadCached(name) {
      const kept = await caches.match(`slides/${name}`, { cacheName: SLIDES });
      return kept && new Uint8Array(await kept.arrayBuffer());
    },

    /** @param {string} name @param {Uint8Array<ArrayBuffer>} bytes */
    async storeCached(name, bytes) {
      const cache = await caches.open(SLIDES);
      await cache.put(`slides/${name}`, new Response(bytes));
      await Promise.all((await cache.keys()).slice(0, -MOST_CACHED).map((it) => cache.delete(it)));
    },

    /** @param {string} name */
    ofSite: async (name) => new Uint8Array(await (await request(name)).arrayBuffer()),
  };
})();
