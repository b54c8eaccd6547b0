/** The built files, as they are released. */
import { build } from "esbuild";
import { readFileSync } from "node:fs";
import { SourceMap } from "node:module";
import { join } from "node:path";
import ts from "typescript";
import { pluginOptions } from "../../scripts/bundle.ts";
import { launchHost } from "../support/host/launch.ts";
import { isDynamicImport, listNodes } from "../support/syntax-tree.ts";

const readProjectFile = (file) => readFileSync(join(import.meta.dirname, "../..", file), "utf8");
const pluginSource = readProjectFile("main.js");

const LAZY_PACKAGE =
  /node_modules\/(openai|@anthropic-ai|ollama|@modelcontextprotocol|gray-matter|yaml|@lezer|fflate|franc-min|tinyld)\//;
const findLazyPackages = (files) => [...new Set(files.flatMap((file) => LAZY_PACKAGE.exec(file)?.[1] ?? []))];

let host;
afterEach(() => host?.close());

test("main.js is under 1,750,000 bytes", () => {
  expect(Buffer.byteLength(pluginSource)).toBeLessThan(1_750_000);
});

describe("main.js holds no", () => {
  const FORBIDDEN = {
    eval: [(node) => ts.isIdentifier(node) && node.text === "eval", "(0, eval)('1')"],
    "function made from text": [(node) => node.arguments && node.expression.text === "Function", "new Function('')"],
    "lookbehind literal": [(node) => ts.isRegularExpressionLiteral(node) && /\(\?<[=!]/.test(node.text), "/(?<!a)b/"],
    "native dynamic import": [isDynamicImport, "import('node:fs')"],
    "HTML from text": [(node) => /^(innerHTML|outerHTML|insertAdjacentHTML)$/.test(node.name?.text), "a.innerHTML=b"],
  };
  const nodes = listNodes("main.js", pluginSource);

  test.each(Object.entries(FORBIDDEN))("%s", (_, [matches, example]) => {
    expect(listNodes("example.js", example).filter(matches)).toHaveLength(1);
    expect(nodes.filter(matches).map((node) => node.parent.getText().slice(0, 120))).toEqual([]);
  });
});

test.each(["main.js", "dist/cli.js"])("%s ends with the licences of what it bundles", (file) => {
  const notices = readProjectFile(file).slice(readProjectFile(file).indexOf("\n// === Skill Runner"));
  const packageNames = [...notices.matchAll(/^\/\/ === (.*) ===$/gm)].map(([, name]) => name);
  expect(packageNames).toEqual(
    expect.arrayContaining(["@anthropic-ai/sdk", "diff", "gray-matter", "ollama", "openai", "zod"]),
  );
  for (const line of readProjectFile("node_modules/diff/LICENSE").split("\n")) expect(notices).toContain(line.trim());
  expect(notices.match(/Grant of Copyright License.*perpetual/g)).toHaveLength(1);
  expect(notices).toMatch(/^(\n\/\/.*)+\n$/);
});

test.each([false, true])(
  "loading reads only the settings, and unloading leaves nothing (mobile: %s)",
  async (mobile) => {
    const skill = "---\nname: a\ndescription: b\n---\nc";
    const files = {
      vault: { "_skills/a/SKILL.md": skill, "A.md": "Text" },
      home: { ".claude/skills/a/SKILL.md": skill },
    };
    host = await launchHost({ ...files, mobile, settings: {}, open: "A.md" });
    await host.page.keyboard.type("More");
    expect(await host.listCommands()).not.toEqual([]);
    expect(host.ioLog.filter((line) => !/^adapter\.(exists|read) .*\/data\.json$/.test(line))).toEqual([]);
    await host.unloadPlugin();
    expect(await host.listLeaks()).toEqual([]);
    expect(host.errors).toEqual([]);
  },
);

test("no SDK, parser or language profile is evaluated at load", async () => {
  const built = await build({ ...pluginOptions, write: false, metafile: true, sourcemap: "external" });
  const [map, code] = [".map", ".js"].map((end) => built.outputFiles.find(({ path }) => path.endsWith(end)).text);
  expect(pluginSource.startsWith(code)).toBe(true);

  // Modules reached through static imports are evaluated at load.
  const eager = new Set(pluginOptions.entryPoints);
  for (const file of eager)
    for (const { path, kind } of built.metafile.inputs[file]?.imports ?? [])
      if (kind !== "dynamic-import") eager.add(path);
  expect(findLazyPackages([...eager])).toEqual([]);

  // The other modules are wrapped in functions, so coverage shows which ones were evaluated.
  const sources = new SourceMap(JSON.parse(map));
  async function listEvaluatedLazyPackages(action) {
    await host.page.coverage.startJSCoverage();
    await action();
    const script = (await host.page.coverage.stopJSCoverage()).find(({ url }) => url === "plugin:skill-runner");
    const start = script.source.indexOf(code);
    const called = script.functions.map(({ ranges }) => ranges[0]).filter((at) => at.count && at.startOffset > start);
    const prefixes = called.map(({ startOffset, endOffset }) =>
      code.slice(0, (startOffset + endOffset) / 2 - start).split("\n"),
    );
    return findLazyPackages(
      prefixes.map((lines) => sources.findEntry(lines.length - 1, lines.at(-1).length).originalSource ?? ""),
    );
  }
  host = await launchHost({ enabled: false });
  expect(await listEvaluatedLazyPackages(host.loadPlugin)).toEqual([]);
  await host.unloadPlugin();
  const afterUse = await listEvaluatedLazyPackages(async () => {
    await host.loadPlugin();
    await host.openSettings();
    await host.page.getByRole("button", { name: "Test" }).click();
    await host.page.locator("[data-state=failed]").waitFor();
  });
  expect(afterUse).toEqual(["ollama"]);
});
