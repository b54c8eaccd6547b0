import { build, type BuildOptions, type Plugin } from "esbuild";
import { glob, readFile, readdir, writeFile } from "node:fs/promises";
import { join, relative, resolve, sep } from "node:path";
import { licenceNoticesPlugin } from "./licence-notices.ts";
import { createPatchPlugin, SAFETY_PATCHES } from "./patches.ts";

const PROJECT_DIRECTORY = resolve(import.meta.dirname, "..");

/**
 * The app supplies these, and a second copy of CodeMirror would not recognise the editor's state. It supplies Lezer
 * too, but in an unknown version, and our Markdown trees never meet its own: that one is bundled.
 */
const HOST_MODULES = ["obsidian", "electron", "@codemirror/*"];

/** A release is three files, so the folders under skills/ travel inside the bundle. */
const builtInSkillsPlugin: Plugin = {
  name: "built-in-skills",
  setup(bundler) {
    bundler.onResolve({ filter: /^bundled:skills$/ }, ({ path }) => ({ path, namespace: "bundled" }));
    bundler.onLoad({ filter: /./, namespace: "bundled" }, async () => {
      const skillsDirectory = join(PROJECT_DIRECTORY, "skills");
      const entries = await readdir(skillsDirectory, { recursive: true, withFileTypes: true });
      const paths = entries.filter((entry) => entry.name.endsWith(".md")).map((e) => join(e.parentPath, e.name));
      const files: Record<string, string> = {};
      for (const path of paths.sort())
        files[relative(skillsDirectory, path).replaceAll(sep, "/")] = await readFile(path, "utf8");
      return { contents: JSON.stringify(files), loader: "json" };
    });
  },
};

/**
 * The MCP SDK imports this package for a transport that is not used here. Declaring it free of side effects lets
 * esbuild drop it, along with the Node modules that it loads.
 */
const pureHonoPlugin: Plugin = {
  name: "pure-hono",
  setup(bundler) {
    bundler.onResolve({ filter: /^@hono\/node-server$/ }, async ({ path, kind, resolveDir, pluginData }) => {
      if (pluginData) return undefined;
      return { path: (await bundler.resolve(path, { kind, resolveDir, pluginData: true })).path, sideEffects: false };
    });
  },
};

/**
 * An ES module's imports are hoisted, and importing `node:http` evaluates its lazy exports, among them all of undici.
 * As CommonJS, each of Node's modules is loaded by the first command that uses it.
 */
const lazyNodeModulesPlugin: Plugin = {
  name: "lazy-node-modules",
  setup(bundler) {
    bundler.onResolve({ filter: /^node:/ }, ({ path }) => ({ path, namespace: "node-module" }));
    bundler.onLoad({ filter: /./, namespace: "node-module" }, ({ path }) => ({
      contents: `module.exports = process.getBuiltinModule(${JSON.stringify(path)});`,
    }));
  },
};

const sharedOptions: BuildOptions = {
  absWorkingDir: PROJECT_DIRECTORY,
  bundle: true,
  minify: true,
  logLevel: "warning",
  // The OpenAI and Anthropic SDKs take keys, hosts and headers from the environment through this name.
  define: { "globalThis.process": "undefined" },
  plugins: [builtInSkillsPlugin, pureHonoPlugin, createPatchPlugin(SAFETY_PATCHES), licenceNoticesPlugin],
};

export const pluginOptions: BuildOptions = {
  ...sharedOptions,
  entryPoints: ["src/main.ts"],
  outfile: "main.js",
  format: "cjs",
  platform: "browser",
  target: "es2022",
  // Obsidian reads the file as UTF-8, and escapes would add 80 KB to the language profiles.
  charset: "utf8",
  external: [...HOST_MODULES, "node:*"],
  // Obsidian can only `require` a Node module, and iOS before 16.4 cannot parse a lookbehind or a static block.
  supported: { "dynamic-import": false, "regexp-lookbehind-assertions": false, "class-static-blocks": false },
};

const cliOptions: BuildOptions = {
  ...sharedOptions,
  entryPoints: ["scripts/cli.ts"],
  outfile: "dist/cli.js",
  format: "esm",
  platform: "node",
  target: "node26",
  plugins: [...(sharedOptions.plugins ?? []), lazyNodeModulesPlugin],
  // The same entry points as in the plugin, so that one set of patches covers both bundles.
  mainFields: ["module", "main"],
  // Bundled CommonJS packages load Node's modules through `require`, which an ES module does not have.
  banner: { js: "#!/usr/bin/env node\nconst require = process.getBuiltinModule;" },
};

/** Obsidian loads one stylesheet, so those beside the views are joined. Their path order puts `components/` early. */
async function buildStyles(): Promise<void> {
  const paths = await Array.fromAsync(glob("src/**/*.css", { cwd: PROJECT_DIRECTORY }));
  const sheets = await Promise.all(paths.sort().map((path) => readFile(join(PROJECT_DIRECTORY, path), "utf8")));
  await writeFile(join(PROJECT_DIRECTORY, "styles.css"), sheets.join("\n"));
}

export async function buildBundles(): Promise<void> {
  await Promise.all([build(pluginOptions), build(cliOptions), buildStyles()]);
}

if (import.meta.main) await buildBundles();
