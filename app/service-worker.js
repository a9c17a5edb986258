// Lets the site open with no network. The network always comes first, so a new release is never held back.
// `scripts/service-worker.js` writes RELEASE in: the files of each part of the site, and a hash of them all.

/// <reference lib="webworker" />

/** @type {{hash: string, parts: Record<string, string[]>}} */
const RELEASE = { hash: "", parts: {} };

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { scope } = worker.registration;
const CACHE = `${scope} ${RELEASE.hash}`;
/** Kept from the start. A static host has a file that says that there is no campaign. */
const CAMPAIGN = ["api/campaign", "api/texts"];
/** Kept once Listen has used them. */
const WORDS = ["api/progress", "api/words"];
/** A server can change these without a new release. */
const CHANGEABLE = [...CAMPAIGN, ...WORDS, "recognizer/model.onnx"];
/** A network that is this slow counts as none, if the file is at hand. */
const PATIENCE_MS = 4000;
/** The rest of the page then comes from the same release as that file, and without more waiting. */
const STALL_MS = 20_000;
let stalledUntil = 0;

/** @param {string} part */
async function keep(part) {
  const cache = await caches.open(CACHE);
  const files = RELEASE.parts[part] ?? [];
  const kept = await Promise.all(files.map((file) => cache.match(file, { ignoreVary: true })));
  if (kept.every(Boolean)) return;
  await cache.addAll(files.map((file) => new Request(file, { cache: "no-cache" })));
}

const earlierCaches = async () =>
  (await caches.keys()).filter((name) => name.startsWith(`${scope} `) && name !== CACHE);

/** A release gets the parts that the one before it had. */
async function install() {
  const earlier = await earlierCaches();
  for (const [part, files] of Object.entries(RELEASE.parts)) {
    const copiesIn = (/** @type {string} */ cacheName) =>
      files.map((file) => caches.match(file, { cacheName, ignoreVary: true }));
    const copies = await Promise.all(earlier.flatMap(copiesIn));
    if (part === "page" || copies.some(Boolean)) await keep(part);
  }
  const cache = await caches.open(CACHE);
  await Promise.allSettled(CAMPAIGN.map((address) => cache.add(address)));
  await worker.skipWaiting();
}

async function activate() {
  await Promise.all((await earlierCaches()).map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/**
 * @param {Request} request
 * @param {string} file
 */
async function answer(request, file) {
  const cache = await caches.open(CACHE);
  const kept = await cache.match(file, { ignoreVary: true });
  if (kept && Date.now() < stalledUntil) return kept;
  const fresh = fetch(request).then(async (response) => {
    if (response.ok && CHANGEABLE.includes(file)) await cache.put(file, response.clone()).catch(() => {});
    return response;
  });
  if (!kept) return fresh;
  const usable = fresh.then((response) => (response.ok ? response : kept)).catch(() => kept);
  const inTime = await Promise.race([usable, new Promise((resolve) => setTimeout(resolve, PATIENCE_MS))]);
  if (!inTime) stalledUntil = Date.now() + STALL_MS;
  return inTime ?? kept;
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("message", (event) => event.waitUntil(keep(event.data)));
worker.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  const file = `${origin}${pathname}`.replace(scope, "").replace(/^(index\.html)?$/, "./");
  const isOurs = CHANGEABLE.includes(file) || Object.values(RELEASE.parts).flat().includes(file);
  if (event.request.method === "GET" && isOurs) event.respondWith(answer(event.request, file));
});
