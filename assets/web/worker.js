// The service worker, which caches the site for offline use. A build's files are cached together, so that they always
// match. A visit gets the last complete build, and fetches any newer one for the next visit.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
// scripts/web fills this in.
const BUILD = "@BUILD@";
const FILES = [
  "index.html",
  "vida.js",
  "vida.wasm",
  "manifest.json",
  "picture.png",
  "icon-192.png",
  "icon-512.png",
];
// Sites in other folders of the same host have caches too.
const PREFIX = `vida ${worker.registration.scope} `;

async function install() {
  const cache = await caches.open(PREFIX + BUILD);
  await cache.addAll(FILES.map((name) => new Request(name, { cache: "no-cache" })));
  await worker.skipWaiting();
}

async function activate() {
  const older = (await caches.keys()).filter((it) => it.startsWith(PREFIX) && it !== PREFIX + BUILD);
  await Promise.all(older.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @param {Request} request */
async function answer(request) {
  const address = new URL(request.url);
  address.search = address.hash = "";
  const file = address.href === worker.registration.scope ? "index.html" : address;
  const kept = await caches.match(file, { cacheName: PREFIX + BUILD });
  // A host may redirect index.html to its folder, and a browser refuses to open a page from a redirected response.
  return kept ? new Response(kept.body, kept) : fetch(request);
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("fetch", (event) => event.respondWith(answer(event.request)));
