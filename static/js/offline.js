// The service worker of one edition of the site. The build puts ROOT (the way to the site's top), VERSION, SHELL (the
// edition's pages and their small files) and RUNTIME before this line.
// A page names its other files by their hashes, so whichever page is served, old and new never mix.
const scope = self.registration.scope;
const shell = `shell ${scope} ${VERSION}`;
const absolute = (path) => new URL(ROOT + path, scope).href;
const PATIENCE = 3000;
// On this machine a port serves one program today and another tomorrow.
const LOCAL = /^(localhost|.*\.localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);
const kept = (path) => caches.match(path, { cacheName: shell }).catch(() => undefined);

self.addEventListener("install", (event) => {
  const requests = SHELL.map((path) => new Request(absolute(path), { cache: path.startsWith("assets/") ? "default" : "no-cache" }));
  event.waitUntil(caches.open(shell).then((cache) => cache.addAll(requests)).then(() => self.skipWaiting()));
});

async function tidy() {
  for (const name of await caches.keys()) if (name.startsWith(`shell ${scope} `) && name !== shell) await caches.delete(name);
  const runtime = await caches.open(`runtime ${absolute("")}`);
  for (const request of await runtime.keys()) if (!RUNTIME.map(absolute).includes(request.url)) await runtime.delete(request);
  await self.clients.claim();
}

self.addEventListener("activate", (event) => event.waitUntil(tidy()));

async function leaveIfReplaced(response) {
  if (response.type === "opaqueredirect" || !(await response.text()).includes('name="application-name" content="friends-who-tell"')) {
    await self.registration.unregister();
    await Promise.all([shell, `runtime ${absolute("")}`].map((name) => caches.delete(name)));
  }
}

// A page comes from the network if that answers soon, so a new release shows at once. On this machine any answer
// counts, however late.
async function page(event, path) {
  const copy = await kept(path);
  const fresh = fetch(event.request, { cache: "no-cache" });
  if (LOCAL) event.waitUntil(fresh.then((response) => leaveIfReplaced(response.clone())).catch(() => {}));
  if (!copy) return fresh;
  if (LOCAL) return fresh.catch(() => copy);
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE, copy));
  return Promise.race([fresh.then((response) => (response.status < 500 ? response : copy), () => copy), late]);
}

self.addEventListener("fetch", (event) => {
  const { request } = event;
  const path = request.url.replace(/[?#].*/, "").replace(/index\.html$/, "");
  if (request.method !== "GET" || !SHELL.map(absolute).includes(path)) return;
  if (request.mode === "navigate") event.respondWith(page(event, path));
  else event.respondWith(kept(path).then((copy) => copy ?? fetch(request)));
});
