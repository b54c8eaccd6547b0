import type { Plugin } from "esbuild";
import { readFile } from "node:fs/promises";
import { sep } from "node:path";

export interface DependencyPatch {
  /** The module's path below `node_modules/`. */
  readonly modulePath: string;
  /** Source text that the module must contain. */
  readonly expected: string;
  /** Replaces `expected`, or the whole module if `scope` is "module". */
  readonly replacement: string;
  readonly scope: "match" | "module";
}

export const SAFETY_PATCHES: readonly DependencyPatch[] = [
  // The `javascript` engine evaluates `---js` front matter. front-matter.ts passes the only engine that it uses.
  {
    modulePath: "gray-matter/lib/engines.js",
    expected: "engines.javascript = {",
    replacement: "module.exports = {};",
    scope: "module",
  },
  // A phone has neither `Buffer` nor `fs`, and shows a notice when a Node module is required.
  { modulePath: "gray-matter/lib/utils.js", expected: "Buffer.from(input)", replacement: "input", scope: "match" },
  { modulePath: "gray-matter/index.js", expected: "require('fs')", replacement: "undefined", scope: "match" },
  // Ollama's SDK imports this polyfill, which would add globals to the app's window.
  { modulePath: "whatwg-fetch/fetch.js", expected: "g.fetch = fetch", replacement: "", scope: "module" },
];

/**
 * Applies `patches` to the bundled dependencies. The build fails if a module lacks its `expected` text, or if a
 * package is bundled without the module that a patch names, as after an upgrade that moved the file.
 */
export function createPatchPlugin(patches: readonly DependencyPatch[]): Plugin {
  return {
    name: "dependency-patches",
    setup(bundler) {
      const loadedPaths = new Set<string>();
      bundler.onLoad({ filter: /node_modules/ }, async ({ path }) => {
        const modulePath = path.replaceAll(sep, "/").split("/node_modules/").at(-1) ?? "";
        loadedPaths.add(modulePath);
        const patch = patches.find((candidate) => candidate.modulePath === modulePath);
        if (!patch) return undefined;
        const source = await readFile(path, "utf8");
        if (!source.includes(patch.expected))
          throw new Error(`Cannot patch "${modulePath}": it does not contain "${patch.expected}". Update the patch.`);
        return {
          contents: patch.scope === "module" ? patch.replacement : source.replace(patch.expected, patch.replacement),
        };
      });
      bundler.onEnd(() => {
        const packageNames = new Set(loadedPaths.values().map(getPackageName));
        const errors = patches
          .filter(({ modulePath }) => packageNames.has(getPackageName(modulePath)) && !loadedPaths.has(modulePath))
          .map(({ modulePath }) => ({
            text: `Cannot patch "${modulePath}": its package is bundled without that module. Update the patch.`,
          }));
        return { errors };
      });
    },
  };
}

const getPackageName = (modulePath: string): string =>
  modulePath.split("/", modulePath.startsWith("@") ? 2 : 1).join("/");
