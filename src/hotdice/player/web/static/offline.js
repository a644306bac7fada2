// Register the service worker that caches a hosted page for offline use.

export const offlineStatus = {
  /** Whether a service worker has cached this page. */
  isCached: false,
  /** Whether the cached page is newer than the running page. */
  hasUpdate: false,
};

/**
 * Does nothing if the page names no service worker, or is opened as a file.
 * @param {() => void} onStatusChange called after `offlineStatus` has changed
 */
export function registerServiceWorker(onStatusChange) {
  const scriptUrl = document.querySelector("link[rel=manifest]")?.getAttribute("data-worker");
  if (!scriptUrl || location.protocol === "file:" || !navigator.serviceWorker) return;
  const { serviceWorker } = navigator;
  offlineStatus.isCached = Boolean(serviceWorker.controller);
  serviceWorker.addEventListener("controllerchange", () => {
    // The first controller is the initial installation. Any later one is an update.
    offlineStatus.hasUpdate = offlineStatus.isCached;
    offlineStatus.isCached = true;
    onStatusChange();
  });
  // Registration and updates fail while offline. The cached page then stays in use.
  const onNetworkError = () => {};
  serviceWorker.register(scriptUrl, { scope: location.pathname }).then((registration) => {
    // An installed app can run for weeks without a navigation, which would check for an update.
    document.addEventListener("visibilitychange", () => {
      if (!document.hidden) registration.update().catch(onNetworkError);
    });
  }, onNetworkError);
}
