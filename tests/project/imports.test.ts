import { globSync, readFileSync } from "node:fs";
import { join, posix, sep } from "node:path";
import ts from "typescript";
import { isDynamicImport, listNodes } from "../support/syntax-tree.ts";

const SOURCE_DIRECTORY = join(import.meta.dirname, "../../src");
const MAX_FILES_PER_DIRECTORY = 16;

const CORE_LAYERS = [
  ...["base", "filesystem", "markdown", "diff", "search", "providers", "skills", "passage", "checks", "generation"],
  ...["runs", "authoring", "discovery", "settings", "mcp"],
].map((name) => `core/${name}`);

/** A layer imports itself and the layers before it. "obsidian" stands for the app's API and its CodeMirror. */
const PLUGIN_LAYERS = [...CORE_LAYERS, "hosts/node", "obsidian", "hosts/obsidian", "features/components"];
const CLI_LAYERS = [...CORE_LAYERS, "hosts/node"];

/** The one file of the plugin that loads Node's modules, which it does on demand and on desktop only. */
const NODE_MODULE_LOADER = "hosts/obsidian/node-host.ts";

const getLayer = (path) => path.split("/", path.startsWith("cli/") ? 1 : 2).join("/");

function canImportLayer(importer, imported) {
  if (importer === imported) return true;
  if (importer === "cli") return CLI_LAYERS.includes(imported);
  if (importer === "main.ts") return imported !== "cli";
  const isFeature = importer.startsWith("features/") && !PLUGIN_LAYERS.includes(importer);
  const importerIndex = isFeature ? PLUGIN_LAYERS.length : PLUGIN_LAYERS.indexOf(importer);
  return PLUGIN_LAYERS.slice(0, Math.max(importerIndex, 0)).includes(imported);
}

/** Static, dynamic and type imports, and re-exports. `target` is set for a file of the project. */
function listImports(path, text) {
  return listNodes(path, text).flatMap((node) => {
    const isTypeNode = ts.isImportTypeNode(node);
    const literal = isTypeNode
      ? node.argument.literal
      : isDynamicImport(node)
        ? node.arguments[0]
        : node.moduleSpecifier;
    if (!literal) return [];
    const specifier = literal.text;
    const target = specifier.startsWith(".") ? posix.join(posix.dirname(path), specifier) : null;
    return { specifier, target, isTypeOnly: isTypeNode || node.importClause?.isTypeOnly };
  });
}

function findForbiddenImports(path, text) {
  const layer = getLayer(path);
  const isAllowed = ({ specifier, target, isTypeOnly }) => {
    if (target) return canImportLayer(layer, getLayer(target));
    if (specifier.startsWith("node:"))
      return isTypeOnly ? canImportLayer(layer, "hosts/node") : path === NODE_MODULE_LOADER;
    return !/^(obsidian|@codemirror\/.*)$/.test(specifier) || canImportLayer(layer, "obsidian");
  };
  return listImports(path, text)
    .filter((entry) => !isAllowed(entry))
    .map(({ specifier }) => `${path} imports ${specifier}`);
}

function findImportCycles(textsByPath) {
  const cycles = [];
  const visitedPaths = new Set();
  const visitFile = (path, stack) => {
    if (stack.includes(path)) cycles.push([...stack.slice(stack.indexOf(path)), path].join(" -> "));
    if (visitedPaths.has(path) || !textsByPath.has(path)) return;
    visitedPaths.add(path);
    for (const { target } of listImports(path, textsByPath.get(path))) visitFile(target, [...stack, path]);
  };
  for (const path of textsByPath.keys()) visitFile(path, []);
  return cycles;
}

const sources = new Map(
  globSync("**/*.ts", { cwd: SOURCE_DIRECTORY, exclude: ["**/*.test.ts", "**/*.d.ts"] }).map((path) => [
    path.replaceAll(sep, "/"),
    readFileSync(join(SOURCE_DIRECTORY, path), "utf8"),
  ]),
);

test("every source file imports only its own layer and the layers before it", () => {
  expect([...sources.keys()]).toContain("main.ts");
  expect([...sources].flatMap(([path, text]) => findForbiddenImports(path, text))).toEqual([]);
});

test.each([
  ["core/skills/a.ts", 'import type { App } from "obsidian";'],
  ["core/providers/a.ts", 'import type { A } from "../skills/a.ts";'],
  ["core/unlisted/a.ts", 'import { a } from "../base/a.ts";'],
  ["core/runs/a.ts", 'export { a } from "../../features/run/a.ts";'],
  ["core/mcp/a.ts", 'type A = import("node:http").Server;'],
  ["hosts/node/a.ts", 'import fs from "node:fs";'],
  ["hosts/node/a.ts", 'import { EditorView } from "@codemirror/view";'],
  ["hosts/obsidian/a.ts", 'import { a } from "../../features/components/a.ts";'],
  ["features/components/a.ts", 'import { a } from "../run/a.ts";'],
  ["features/run/picker/a.ts", 'await import("../../skills/a.ts");'],
  ["cli/a.ts", 'import "../hosts/obsidian/a.ts";'],
])("%s may not contain %s", (path, text) => {
  expect(findForbiddenImports(path, text)).toHaveLength(1);
});

test("the source has no import cycle", () => {
  expect(findImportCycles(sources)).toEqual([]);
});

test("a cycle through a type import and a dynamic import is detected", () => {
  const textsByPath = new Map([
    ["a.ts", 'import type { B } from "./b.ts";'],
    ["b.ts", 'await import("./a.ts");'],
  ]);
  expect(findImportCycles(textsByPath)).toEqual(["a.ts -> b.ts -> a.ts"]);
});

test(`no directory holds more than ${MAX_FILES_PER_DIRECTORY} source files`, () => {
  const pathsByDirectory = Map.groupBy(sources.keys(), (path) => posix.dirname(path));
  expect([...pathsByDirectory].filter(([, paths]) => paths.length > MAX_FILES_PER_DIRECTORY)).toEqual([]);
});

test("each type name is declared once", () => {
  const isType = (node) =>
    ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node) || ts.isClassDeclaration(node);
  const declarations = [...sources].flatMap(([path, text]) =>
    listNodes(path, text)
      .filter(isType)
      .map((node) => ({ name: node.name.text, path })),
  );
  expect([...Map.groupBy(declarations, ({ name }) => name).values()].filter((group) => group.length > 1)).toEqual([]);
});
