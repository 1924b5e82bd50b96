// Asks the browser to keep the site. A folder on a disk needs no keeping, and plain http allows none.
if (navigator.serviceWorker && location.protocol !== "file:") {
  const worker = new URL("../offline-worker.js", document.currentScript.src);
  addEventListener("load", async () => {
    // This page came before the new worker did, so the worker has yet to see it go by.
    navigator.serviceWorker.addEventListener("controllerchange", () => {
      const pictures = [...document.images].map((image) => image.currentSrc || image.src);
      for (const url of [location.href, ...pictures]) fetch(url).catch(() => {});
    });
    await navigator.serviceWorker.register(worker).catch(() => {});
    await navigator.serviceWorker.ready;
    document.querySelector(".practice-kept")?.removeAttribute("hidden");
  });
}
