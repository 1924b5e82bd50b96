// Every file comes from the network while there is one, and otherwise from the copy kept here.
const FILES = {{ files }};
const SITE = `course ${registration.scope} `; // Other sites may share this host, and its caches.
const CACHE = SITE + "{{ edition }}";
const PATIENCE = 3000; // ms, on a network that is there but does not answer

// Some hosts serve a/index.html as a/, and a.html as a.
const nameOf = (url) => new URL(url, location).pathname.replace(/(?:\/index)?\.html$|\/$/, "") + "/";

async function keep(url, response) {
  // A browser will not open a page from a response that remembers a redirect.
  const copy = new Response(response.body, response);
  await (await caches.open(CACHE)).put(nameOf(url), copy);
}

// If one file fails, the last edition stays, and the next visit tries again.
addEventListener("install", (event) => {
  const fetched = FILES.map(async (file) => {
    const response = await fetch(file, { cache: "no-cache" });
    if (!response.ok) throw new Error(`${file}: ${response.status}`);
    await keep(file, response);
  });
  event.waitUntil(Promise.all(fetched).then(() => skipWaiting()));
});

addEventListener("activate", (event) => {
  const forget = (name) => name.startsWith(SITE) && name !== CACHE && caches.delete(name);
  const forgotten = caches.keys().then((names) => Promise.all(names.map(forget)));
  event.waitUntil(forgotten.then(() => clients.claim()));
});

addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET" || !request.url.startsWith(registration.scope)) return;
  const fresh = fetch(request).then((response) => {
    if (response.status === 200) event.waitUntil(keep(request.url, response.clone()));
    return response;
  });
  event.waitUntil(fresh.catch(() => {}));
  const late = new Promise((_, fail) => setTimeout(fail, PATIENCE));
  const kept = async () => (await caches.match(nameOf(request.url), { cacheName: CACHE })) ?? fresh;
  event.respondWith(Promise.race([fresh, late]).catch(kept));
});
