// The service worker of one hosted page. web_app.py appends the call of `installListeners`.
//
// The strategy is cache-first, so a slow network never delays the page. Saved games are in
// `localStorage`, which an update does not affect.

/**
 * Install the worker's event listeners.
 * @param {Record<string, string>} digests the integrity hash of each file, by relative URL. The
 *   first file is the page
 */
// biome-ignore lint/correctness/noUnusedVariables: the call is added when the site is built
function installListeners(digests) {
  const worker = /** @type {any} */ (globalThis);
  const urls = Object.keys(digests);
  const [pageUrl] = urls;
  // Other pages and other sites can share this origin, and therefore its caches.
  const cachePrefix = `hotdice ${worker.registration.scope} `;
  const cacheName = cachePrefix + Object.values(digests).join(" ");

  // A truncated file, a stale file or a captive portal's page fails the integrity check. The
  // installation then fails, the previous cache stays in use, and the browser retries later.
  async function installVersion() {
    const requests = urls.map(
      (url) => new Request(url, { cache: "reload", integrity: digests[url] }),
    );
    const cache = await caches.open(cacheName);
    await cache.addAll(requests);
    await worker.skipWaiting();
  }

  /** Delete this page's other caches, and take control of the open tabs. */
  async function activateVersion() {
    for (const name of await caches.keys()) {
      if (name.startsWith(cachePrefix) && name !== cacheName) await caches.delete(name);
    }
    await worker.clients.claim();
  }

  /** @param {Request} request a navigation gets the page, whatever its query string */
  async function fetchCacheFirst(request) {
    const cacheKey = request.mode === "navigate" ? pageUrl : request;
    const cachedResponse = await caches.match(cacheKey, { cacheName });
    return cachedResponse ?? fetch(request);
  }

  /** @type {Record<string, (event: any) => void>} */
  const listeners = {
    install: (event) => event.waitUntil(installVersion()),
    activate: (event) => event.waitUntil(activateVersion()),
    fetch: (event) => event.respondWith(fetchCacheFirst(event.request)),
  };
  for (const [type, listener] of Object.entries(listeners)) worker.addEventListener(type, listener);
}
