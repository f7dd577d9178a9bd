// Rewrites FOLDER/styles.css for older browsers, with Lightning CSS: node styles.mjs FOLDER BROWSERS
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { setFlagsFromString } from "node:v8";

// Node.js would spend seconds optimizing a program that runs for a moment.
setFlagsFromString("--no-wasm-tier-up --no-wasm-dynamic-tiering --wasm-lazy-compilation");
const [folder, ...browsers] = process.argv.slice(2);
const { transform, browserslistToTargets } = await import(pathToFileURL(join(folder, "wasm-node.mjs")));
const filename = join(folder, "styles.css");
const source = readFileSync(filename);
try {
  writeFileSync(filename, transform({ filename, code: source, minify: true, targets: browserslistToTargets(browsers) }).code);
} catch (error) {
  console.error(error.message, error.loc ? `in: ${String(source).split("\n")[error.loc.line - 1]}` : "");
  process.exit(1);
}
