/**
 * `npm version` runs this, to copy the new version from package.json into manifest.json and versions.json.
 * With `--check TAG` it changes nothing, and fails unless the tag and all three files agree.
 */
import { readFileSync, writeFileSync } from "node:fs";
import { parseArgs } from "node:util";

const readJson = (file: string) => JSON.parse(readFileSync(file, "utf8")) as Record<string, string>;
const writeJson = (file: string, data: object) => writeFileSync(file, `${JSON.stringify(data, null, 2)}\n`);

function exitWithError(message: string): never {
  console.error(message);
  process.exit(1);
}

const { check: tag } = parseArgs({ options: { check: { type: "string" } } }).values;
const { version = "" } = readJson("package.json");
const manifest = readJson("manifest.json");
const versions = readJson("versions.json");
const isListed = Object.values(versions).at(-1) === manifest.minAppVersion;

if (!/^\d+\.\d+\.\d+$/.test(version))
  exitWithError(`Obsidian takes only versions of the form x.y.z, not "${version}".`);

if (tag === undefined) {
  writeJson("manifest.json", { ...manifest, version });
  // An older Obsidian finds its newest compatible release in versions.json, so only a new `minAppVersion` needs an entry.
  if (!isListed) writeJson("versions.json", { ...versions, [version]: manifest.minAppVersion });
} else if (tag !== version || tag !== manifest.version) {
  exitWithError(
    `The tag is "${tag}", package.json has ${version} and manifest.json ${manifest.version}. They must be equal.`,
  );
} else if (!isListed) {
  exitWithError(`versions.json does not end with manifest.json's minAppVersion, ${manifest.minAppVersion}.`);
}
