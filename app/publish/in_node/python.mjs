// Runs one Python script in Pyodide, with a folder of the host at /work: node python.mjs FOLDER SCRIPT OPTIMIZE
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [folder, script, optimize] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(join(folder, "pyodide", "pyodide.mjs")));
const env = { PYTHONOPTIMIZE: optimize, PYTHONDONTWRITEBYTECODE: "1", PYTHONHASHSEED: "0", SOURCE_DATE_EPOCH: "1000000000" };
const pyodide = await loadPyodide({ env });
pyodide.mountNodeFS("/work", folder);
try {
  pyodide.runPython(readFileSync(script, "utf8"));
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
