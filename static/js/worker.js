// Runs Python. The page downloads and checks every file, and hands it over as a promise kept by name.
const files = {};
const file = (name) => {
  if (!files[name]) {
    const waiting = {};
    waiting.promise = new Promise((resolve, reject) => Object.assign(waiting, { resolve, reject }));
    files[name] = waiting;
  }
  return files[name];
};
// Each file is used once, and then let go.
const take = (name) => file(name).promise.finally(() => delete files[name]);
const tell = (name, detail, data) => postMessage({ name, detail, data }, data ? [data.buffer] : []);
const crash = (error) => tell("crash", String(error?.stack ?? error));

// Python's own files come as a zip inside xz, which is much smaller than the gzip that a browser can undo.
const UNPACK = `
import gc, importlib, io, lzma, site, zipfile

# Nothing that is made while starting is garbage. app/worker.py turns the collector on again.
gc.disable()

def unpack(data):
    zipfile.ZipFile(io.BytesIO(lzma.decompress(data.to_bytes()))).extractall(site.getsitepackages()[0])
    importlib.invalidate_caches()

unpack`;

let receive;

async function boot(module) {
  const urls = [];
  const address = async (name, type) => urls[urls.push(URL.createObjectURL(new Blob([await take(name)], { type }))) - 1];
  const { loadPyodide } = await import(await address("pyodide", "text/javascript"));
  // Pyodide only logs a failure to instantiate, and would then wait for ever.
  const instantiate = WebAssembly.instantiateStreaming;
  WebAssembly.instantiateStreaming = (...args) => instantiate(...args).catch(crash);
  self.pyodide = await loadPyodide({
    createPyodideModule: (await import(await address("glue", "text/javascript"))).default,
    // Pyodide appends the file's name, which after a # changes nothing.
    indexURL: `${await address("wasm", "application/wasm")}#`,
    stdLibURL: await address("stdlib"),
    lockFileContents: new TextDecoder().decode(await take("lock")),
  });
  urls.forEach(URL.revokeObjectURL);
  const unpack = pyodide.runPython(UNPACK);
  const install = async (name) => unpack(await take(name));
  await install("packages");
  await install("app");
  tell("stage", "app");

  const post = (name, json, bytes) => tell(name, JSON.parse(json), bytes?.toJs());
  const fetchBundle = (name) => (tell("need", name), install(name));
  receive = pyodide.pyimport("friends_who_tell.app.worker").start(module, post, fetchBundle);
  tell("started");
}

onmessage = ({ data: message }) => {
  if (message.kind === "boot") return boot(message.module).catch(crash);
  if (message.kind === "file") return message.data ? file(message.name).resolve(message.data) : file(message.name).reject(new Error(message.name));
  const data = message.args?.file?.data ?? undefined;
  if (data) message.args.file.data = null;
  try {
    receive(JSON.stringify(message), data);
  } catch (error) {
    crash(error);
  }
};
