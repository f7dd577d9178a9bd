// The service worker. The build puts VERSION, SHELL (the pages and their small files) and RUNTIME before this line.
// A page names its other files by their hashes, so whichever page is served, old and new never mix.
const scope = self.registration.scope;
const shell = `shell ${scope} ${VERSION}`;
const absolute = (path) => new URL(path, scope).href;
const PATIENCE = 3000;

self.addEventListener("install", (event) => {
  const requests = SHELL.map((path) => new Request(absolute(path), { cache: path.startsWith("assets/") ? "default" : "no-cache" }));
  event.waitUntil(caches.open(shell).then((cache) => cache.addAll(requests)).then(() => self.skipWaiting()));
});

async function tidy() {
  for (const name of await caches.keys()) if (name.startsWith(`shell ${scope} `) && name !== shell) await caches.delete(name);
  const runtime = await caches.open(`runtime ${scope}`);
  for (const request of await runtime.keys()) if (!RUNTIME.map(absolute).includes(request.url)) await runtime.delete(request);
  await self.clients.claim();
}

self.addEventListener("activate", (event) => event.waitUntil(tidy()));

// A page comes from the network if that answers soon, so a new release shows at once.
async function page(request, path) {
  const kept = await caches.match(path, { cacheName: shell });
  const fresh = fetch(request, { cache: "no-cache" });
  if (!kept) return fresh;
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE, kept));
  return Promise.race([fresh.then((response) => (response.status < 500 ? response : kept), () => kept), late]);
}

self.addEventListener("fetch", (event) => {
  const { request } = event;
  const path = request.url.replace(/[?#].*/, "").replace(/index\.html$/, "");
  if (request.method !== "GET" || !SHELL.map(absolute).includes(path)) return;
  if (request.mode === "navigate") event.respondWith(page(request, path));
  else event.respondWith(caches.match(path, { cacheName: shell }).then((kept) => kept ?? fetch(request)));
});
