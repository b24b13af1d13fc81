// Bundles the explorer's page, the library for browsers and the command's front, into dist/.
import { readFileSync } from "node:fs";
import { relative, resolve } from "node:path";
import { build } from "vite";

/** The modules that need Node, and what a page gets in their place. */
const SWAPS = {
  "runtime/node/platform.js": "runtime/browser/platform.js",
  "runtime/node/threads.js": "runtime/browser/threads.js",
  "text/tokenizer/japanese/analyser.js": "browser/left-out.js",
  "io/formats/parquet.js": "browser/left-out.js",
};
const KERNELS = ["algebra", "algebra.fused", "decimal"];

const forBrowsers = () => ({
  name: "for-browsers",
  enforce: "pre",
  resolveId(source, importer = "") {
    if (source === "virtual:kernels") return `\0${source}`;
    if (source.startsWith("node:")) this.error(`${importer} needs ${source}, which a browser lacks.`);
    const swap = Object.keys(SWAPS).find((name) => resolve(importer, "..", source) === resolve("dist", name));
    return swap && resolve("dist", SWAPS[swap]);
  },
  load(id) {
    const inline = (name) => [name, readFileSync(`dist/kernels/${name}.wasm`, "base64")];
    return id === "\0virtual:kernels"
      ? `export default ${JSON.stringify(Object.fromEntries(KERNELS.map(inline)))}`
      : undefined;
  },
  transform: (code, id) =>
    id.startsWith(resolve("dist")) && /\bBuffer\./.test(code)
      ? `import { Buffer } from "buffer/index.js";\n${code}`
      : undefined,
});

const common = { configFile: false, logLevel: "warn", publicDir: false };
await build({
  ...common,
  root: "src/explorer/page",
  base: "./",
  build: {
    outDir: resolve("dist/explorer/page"),
    emptyOutDir: true,
    assetsDir: "",
    modulePreload: false,
    license: { fileName: "licenses.txt" },
  },
});
await build({
  ...common,
  plugins: [forBrowsers()],
  worker: { plugins: () => [forBrowsers()] },
  build: {
    outDir: "dist/browser",
    emptyOutDir: false,
    license: { fileName: "licenses.txt" },
    lib: { entry: "dist/browser/index.js", formats: ["es"], fileName: "bundle" },
    rolldownOptions: { output: { codeSplitting: false } },
  },
});

// The command's front is one file, because loading its thirty modules would take longer than Node takes to start.
// What a command loads when it runs stays as it is, and so do the error classes and the claims, which must not exist twice.
await build({
  ...common,
  ssr: { noExternal: true },
  plugins: [
    {
      name: "front-only",
      enforce: "pre",
      resolveId(source, importer = "", { kind }) {
        if (
          !source.startsWith(".") ||
          !importer.startsWith(resolve("dist")) ||
          !(kind === "dynamic-import" || /\/(errors|claims)\.js$/.test(source))
        )
          return undefined;
        return {
          id: `./${relative("dist/cli", resolve(importer, "..", source)).replaceAll("\\", "/")}`,
          external: true,
        };
      },
    },
  ],
  build: {
    ssr: "dist/cli/main.js",
    outDir: "dist/cli",
    emptyOutDir: false,
    license: { fileName: "licenses.txt" },
    rolldownOptions: { makeAbsoluteExternalsRelative: false },
  },
});
