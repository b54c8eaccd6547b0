import { build } from "esbuild";
import { resolve } from "node:path";
import { runInNewContext } from "node:vm";
import { pluginOptions } from "../../scripts/bundle.ts";

const WEB_GLOBALS = [
  ...["fetch", "queueMicrotask"],
  ...[
    "AbortController",
    "AbortSignal",
    "Blob",
    "FormData",
    "Headers",
    "ReadableStream",
    "TransformStream",
    "Request",
    "Response",
  ],
  ...["TextDecoder", "TextEncoder", "URL", "URLSearchParams", "clearTimeout", "console", "performance", "setTimeout"],
];

/** The provider layer as the plugin's build bundles it, evaluated without Node's globals, as on a phone. */
export async function loadBundledProviders() {
  const contents = `export * from "./complete.ts"; export * from "./models.ts"; export * from "./tool-loop.ts";`;
  const stdin = { contents, resolveDir: resolve(import.meta.dirname, "../../src/core/providers") };
  const { outputFiles } = await build({ ...pluginOptions, entryPoints: undefined, stdin, write: false });
  const mobileGlobals = {
    module: { exports: {} },
    ...Object.fromEntries(WEB_GLOBALS.map((name) => [name, globalThis[name]])),
  };
  runInNewContext(outputFiles[0].text, mobileGlobals);
  return mobileGlobals.module.exports;
}
