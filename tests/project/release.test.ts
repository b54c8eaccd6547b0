import { build } from "esbuild";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { licenceNoticesPlugin } from "../../scripts/licence-notices.ts";

const PROJECT_DIRECTORY = join(import.meta.dirname, "../..");

let directory;
beforeEach(() => {
  directory = mkdtempSync(join(tmpdir(), "skill-runner-release-"));
});
afterEach(() => rmSync(directory, { recursive: true }));

function writeFiles(files) {
  for (const [file, content] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, file)), { recursive: true });
    writeFileSync(join(directory, file), typeof content === "string" ? content : JSON.stringify(content));
  }
}

const readJson = (file, from = directory) => JSON.parse(readFileSync(join(from, file), "utf8"));
const runVersionScript = (cwd, ...args) =>
  spawnSync(process.execPath, [join(PROJECT_DIRECTORY, "scripts/version.ts"), ...args], {
    cwd,
    encoding: "utf8",
  });

test("the project's three version files agree, and the manifest keeps the directory's rules", () => {
  const manifest = readJson("manifest.json", PROJECT_DIRECTORY);
  expect(runVersionScript(PROJECT_DIRECTORY, "--check", manifest.version)).toMatchObject({ status: 0 });
  expect(manifest.id).toBe("skill-runner");
  expect(manifest.description).toMatch(/^[A-Z][A-Za-z0-9 .,!?'"-]{0,248}\.$/);
  expect(manifest.name + manifest.description).not.toMatch(/obsidian|plugin/i);
});

describe("the version script", () => {
  const writeRelease = (next, minAppVersion) =>
    writeFiles({
      "package.json": { version: next },
      "manifest.json": { id: "x", version: "1.0.0", minAppVersion },
      "versions.json": { "1.0.0": "1.13.4" },
    });

  test.each([
    ["1.13.4", { "1.0.0": "1.13.4" }],
    ["1.15.0", { "1.0.0": "1.13.4", "1.1.0": "1.15.0" }],
  ])("stamps the manifest, with minAppVersion %s", (minAppVersion, versions) => {
    writeRelease("1.1.0", minAppVersion);
    expect(runVersionScript(directory, "--check", "1.1.0").status).toBe(1);
    expect(runVersionScript(directory).status).toBe(0);
    expect(readJson("manifest.json")).toEqual({ id: "x", version: "1.1.0", minAppVersion });
    expect(readJson("versions.json")).toEqual(versions);
  });

  test.each([
    ["1.0.0", "1.13.4", ["--check", "v1.0.0"], /must be equal/],
    ["1.0.0", "1.15.0", ["--check", "1.0.0"], /versions\.json/],
    ["1.1.0-beta.1", "1.13.4", [], /x\.y\.z/],
  ])("refuses %s on %s with %j", (next, minAppVersion, args, cause) => {
    writeRelease(next, minAppVersion);
    expect(runVersionScript(directory, ...args)).toMatchObject({ status: 1, stderr: expect.stringMatching(cause) });
    expect(readJson("manifest.json").version).toBe("1.0.0");
  });
});

describe("licence notices", () => {
  const buildBundle = () =>
    build({
      absWorkingDir: directory,
      entryPoints: ["in.js"],
      outfile: "out.js",
      bundle: true,
      logLevel: "silent",
      plugins: [licenceNoticesPlugin],
    });
  const files = {
    LICENSE: "Ours",
    "in.js": 'import "@a/b/vendor/c.js";',
    "node_modules/@a/b/vendor/c.js": "console.log(1)",
  };

  test("include those of vendored code, and stay comments whatever they hold", async () => {
    writeFiles({
      ...files,
      "node_modules/@a/b/LICENSE.md": "Theirs */\r\nthrow 2\u2028throw 3",
      "node_modules/@a/b/vendor/NOTICE": "Vendored",
    });
    await buildBundle();
    expect(readFileSync(join(directory, "out.js"), "utf8")).toMatch(/Ours[^]*=== @a\/b ===[^]*Vendored[^]*Theirs/);
    expect(spawnSync(process.execPath, [join(directory, "out.js")], { encoding: "utf8" })).toMatchObject({
      status: 0,
      stdout: "1\n",
    });
  });

  test("name the author of a package that only declares the MIT licence", async () => {
    writeFiles({
      ...files,
      "node_modules/@a/b/package.json": { license: "MIT", author: "Example Org <a@example.org>" },
    });
    await buildBundle();
    expect(readFileSync(join(directory, "out.js"), "utf8")).toMatch(/=== @a\/b ===[^]*Copyright \(c\) Example Org\n/);
  });

  test("a package without one stops the build", async () => {
    writeFiles(files);
    await expect(buildBundle()).rejects.toThrow("@a/b is bundled, but has no licence file");
  });
});
