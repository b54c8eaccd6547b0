import { build } from "esbuild";
import { mkdir, mkdtempDisposable, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createPatchPlugin } from "../../scripts/patches.ts";

const PATCH = { modulePath: "library/index.js", expected: "unsafe()", replacement: "safe()", scope: "match" };

async function bundleLibrary(fileName, source, patch = PATCH) {
  await using directory = await mkdtempDisposable(join(tmpdir(), "skill-runner-patches-"));
  await mkdir(join(directory.path, "node_modules/library"), { recursive: true });
  await writeFile(join(directory.path, "node_modules/library", fileName), source);
  const stdin = { contents: `import "library/${fileName}";`, resolveDir: directory.path };
  const options = { stdin, bundle: true, minify: true, format: "esm", write: false, logLevel: "silent" };
  return (await build({ ...options, plugins: [createPatchPlugin([patch])] })).outputFiles[0].text.trim();
}

test.each([
  ["match", "first();safe();"],
  ["module", "safe();"],
])("a patch replaces its %s", async (scope, expected) => {
  expect(await bundleLibrary("index.js", "export {}; first(); unsafe();", { ...PATCH, scope })).toBe(expected);
});

test("the build fails when the patched text has changed", async () => {
  await expect(bundleLibrary("index.js", "renamed();")).rejects.toThrow('it does not contain "unsafe()"');
});

test("the build fails when the patched module has moved", async () => {
  await expect(bundleLibrary("moved.js", "unsafe();")).rejects.toThrow("bundled without that module");
});
