import type { Plugin } from "esbuild";
import { appendFile, readdir, readFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";

const NOTICE_FILE_PATTERN = /^(licen[cs]e|notice|copying|third[-_]party)[\w-]*(\.(md|txt))?$/i;
const HEADER_LINE_PATTERN = /^(copyright\b.*(\d{4}|\(c\)|\[yyyy\])|\(?(the )?mit licen[cs]e\)?( \(mit\))?$)/i;
const PACKAGE_ROOT_PATTERN = /^.*node_modules[\\/]((?:@[^\\/]+[\\/])?[^\\/]+)/;

/** Maps each package to the ancestor directories of its `files`, up to its root: a package may vendor code under another licence. */
function groupDirectoriesByPackage(files: readonly string[]): Map<string, Set<string>> {
  const packages = new Map<string, Set<string>>();
  for (const file of files) {
    const [root, name] = PACKAGE_ROOT_PATTERN.exec(file) ?? [];
    if (!root || !name) continue;
    const directories = packages.getOrInsert(name, new Set());
    for (let directory = dirname(file); directory.startsWith(root); directory = dirname(directory))
      directories.add(directory);
  }
  return packages;
}

async function readNotices(directory: string): Promise<string[]> {
  const names = (await readdir(directory)).filter((name) => NOTICE_FILE_PATTERN.test(name));
  return Promise.all(names.sort().map(async (name) => (await readFile(join(directory, name), "utf8")).trim()));
}

/** The notice of a package that declares the MIT licence and an author in package.json, and ships no licence file. */
async function createDeclaredNotice(packageDirectory: string, projectRoot: string): Promise<string[]> {
  const manifest = await readFile(join(packageDirectory, "package.json"), "utf8").catch(() => "{}");
  const { license, author } = JSON.parse(manifest) as { license?: unknown; author?: unknown };
  if (license !== "MIT" || typeof author !== "string") return [];
  // This project's licence is MIT too, so it has the terms.
  const { terms } = splitNotice(await readFile(join(projectRoot, "LICENSE"), "utf8"));
  return [`MIT License\nCopyright (c) ${author.replace(/\s*[<(].*/, "")}\n\n${terms.replaceAll("\n", "\n\n")}`];
}

/** Splits `notice` into its title and copyright lines and its terms, which are identical in many packages. */
function splitNotice(notice: string): { header: string[]; terms: string } {
  const lines = notice.split(/\r\n|[\n\r\u2028\u2029]/).map((line) => line.trim());
  const body = lines.filter((line) => !HEADER_LINE_PATTERN.test(line)).join("\n");
  const paragraphs = body.trim().split(/\n{2,}/);
  const terms = paragraphs.map((paragraph) => paragraph.replace(/\s+/g, " ")).join("\n");
  return { header: lines.filter((line) => HEADER_LINE_PATTERN.test(line)), terms };
}

/** Replaces each repeat of a paragraph of 200 or more characters with a reference. Some licence files quote another in full. */
function dedupeParagraphs(text: string): string {
  const printed = new Set<string>();
  return text.replace(/^.{200,}$/gm, (paragraph) => {
    if (printed.has(paragraph)) return `${paragraph.split(" ", 6).join(" ")} [goes on as above]`;
    printed.add(paragraph);
    return paragraph;
  });
}

async function buildNoticeComment(projectRoot: string, files: readonly string[]): Promise<string> {
  const holdersByTerms = new Map<string, string[]>();
  for (const [name, directories] of [["Skill Runner", [projectRoot]] as const, ...groupDirectoriesByPackage(files)]) {
    const notices = (await Promise.all([...directories].map(readNotices))).flat();
    const packageDirectory = join(projectRoot, "node_modules", name);
    if (notices.length === 0) notices.push(...(await createDeclaredNotice(packageDirectory, projectRoot)));
    if (notices.length === 0) throw new Error(`${name} is bundled, but has no licence file to go with it.`);
    for (const { header, terms } of notices.map(splitNotice))
      holdersByTerms.getOrInsert(terms, []).push(`=== ${name} ===`, ...header);
  }
  const sections = [...holdersByTerms].map(([terms, holders]) => [...holders, "", terms].join("\n"));
  return dedupeParagraphs(sections.join("\n\n")).replace(/^/gm, "// ");
}

/** Appends the licences of the bundled code to each output file, because Obsidian installs no separate licence file. */
export const licenceNoticesPlugin: Plugin = {
  name: "licence-notices",
  setup(bundler) {
    const { absWorkingDir: root = process.cwd(), write = true } = bundler.initialOptions;
    if (!write) return;
    bundler.initialOptions.metafile = true;
    bundler.onEnd(async ({ metafile }) => {
      for (const [output, { inputs }] of Object.entries(metafile?.outputs ?? {})) {
        const bundledInputs = Object.entries(inputs).filter(([, input]) => input.bytesInOutput > 0);
        const files = bundledInputs.map(([path]) => resolve(root, path)).sort();
        await appendFile(resolve(root, output), `\n${await buildNoticeComment(root, files)}\n`);
      }
    });
  },
};
