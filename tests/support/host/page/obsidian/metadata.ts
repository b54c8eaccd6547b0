/** Indexes front matter, tags, headings and links. `sections` has only the front matter, and `blocks` is omitted. */
import { parse, stringify } from "yaml";
import { path as paths } from "../node/modules.ts";
import { Events } from "./events.ts";
import { TFile } from "./vault.ts";

export const parseYaml = (text) => parse(text);
export const stringifyYaml = (value) => stringify(value, { lineWidth: 0 });

export function getFrontMatterInfo(text) {
  const match = /^(---\r?\n)((?:[^]*?\n)??)---(?:\r?\n|$)/.exec(text);
  if (!match) return { exists: false, frontmatter: "", from: 0, to: 0, contentStart: 0 };
  const [block, { length: from }, frontmatter] = match;
  return { exists: true, frontmatter, from, to: from + frontmatter.length, contentStart: block.length };
}

export function parseLinktext(linktext) {
  const subpathIndex = linktext.includes("#") ? linktext.indexOf("#") : linktext.length;
  return { path: linktext.slice(0, subpathIndex), subpath: linktext.slice(subpathIndex) };
}

export const getLinkpath = (linktext) => parseLinktext(linktext).path;

export function parseFrontMatterTags(frontmatter) {
  if (!frontmatter?.tags) return null;
  const tags = [frontmatter.tags].flat().filter((tag) => typeof tag === "string" && !tag.includes(" "));
  return tags.map((tag) => tag.replace(/^#?/, "#"));
}

export const getAllTags = (cache) =>
  cache && [...(parseFrontMatterTags(cache.frontmatter) ?? []), ...(cache.tags ?? []).map(({ tag }) => tag)];

function createReference(original, inner) {
  const [link, displayText = link] = inner.split("|");
  return { link, original, displayText };
}

function parseFrontMatter(text) {
  try {
    const data = parseYaml(getFrontMatterInfo(text).frontmatter);
    return typeof data === "object" && data !== null && !Array.isArray(data) ? data : undefined;
  } catch {
    // The app shows no properties for a block that it cannot parse.
    return undefined;
  }
}

function findFrontMatterLinks(value, key) {
  if (typeof value === "string")
    return /^\[\[[^\]]+\]\]$/.test(value) ? [{ key, ...createReference(value, value.slice(2, -2)) }] : [];
  return Object.entries(value ?? {}).flatMap(([name, inner]) =>
    findFrontMatterLinks(inner, key ? `${key}.${name}` : name),
  );
}

function buildFileCache(text) {
  const maskText = (matched) => matched.replace(/[^\n]/g, " ");
  const { contentStart } = getFrontMatterInfo(text);
  const body =
    maskText(text.slice(0, contentStart)) + text.slice(contentStart).replace(/```[^]*?```|`[^`\n]+`/g, maskText);
  const getLocation = (offset) => {
    const lines = text.slice(0, offset).split("\n");
    return { line: lines.length - 1, col: lines.at(-1).length, offset };
  };
  const findMatches = (pattern, describe) =>
    [...body.matchAll(pattern)].map((match) => ({
      ...describe(...match),
      position: { start: getLocation(match.index), end: getLocation(match.index + match[0].length) },
    }));
  const frontmatter = parseFrontMatter(text);
  const cache = {
    frontmatter,
    sections:
      contentStart > 0 ? [{ type: "yaml", position: { start: getLocation(0), end: getLocation(contentStart) } }] : [],
    frontmatterLinks: findFrontMatterLinks(frontmatter),
    links: findMatches(/(?<!!)\[\[([^\]\n]+)\]\]/g, createReference),
    embeds: findMatches(/!\[\[([^\]\n]+)\]\]/g, createReference),
    tags: findMatches(/(?<!\S)#[\p{L}\p{N}_/-]*[\p{L}_/-][\p{L}\p{N}_/-]*/gu, (tag) => ({ tag })),
    headings: findMatches(/^(#{1,6}) +(.+)/gm, (_, marks, heading) => ({
      heading: heading.trim(),
      level: marks.length,
    })),
  };
  return Object.fromEntries(Object.entries(cache).filter(([, value]) => (Array.isArray(value) ? value.length : value)));
}

export class MetadataCache extends Events {
  resolvedLinks = {};
  #vault;
  #caches = new WeakMap();
  #filesByName = null;

  constructor(vault) {
    super();
    this.#vault = vault;
    for (const file of vault.getMarkdownFiles()) this.#indexFile(file);
    for (const event of ["create", "delete", "rename"]) vault.on(event, () => (this.#filesByName = null));
    // The app indexes in a worker, so the cache is updated asynchronously.
    for (const event of ["create", "modify"])
      vault.on(event, (file) => window.setTimeout(() => this.#indexFile(file), 10));
    for (const event of ["delete", "rename"])
      vault.on(event, (file, from) => {
        if (from in this.resolvedLinks) this.resolvedLinks[file.path] = this.resolvedLinks[from];
        delete this.resolvedLinks[from ?? file.path];
      });
    vault.on("delete", (file) => file instanceof TFile && this.trigger("deleted", file, this.getFileCache(file)));
  }
  #indexFile(file) {
    const text = this.#vault.texts.get(file);
    if (file.extension !== "md" || text === undefined) return;
    const cache = buildFileCache(text);
    const counts = (this.resolvedLinks[file.path] = {});
    this.#caches.set(file, cache);
    for (const { link } of [cache.links, cache.embeds, cache.frontmatterLinks].flatMap((matched) => matched ?? [])) {
      const target = this.getFirstLinkpathDest(getLinkpath(link), file.path);
      if (target) counts[target.path] = (counts[target.path] ?? 0) + 1;
    }
    this.trigger("changed", file, text, cache);
    this.trigger("resolve", file);
    this.trigger("resolved");
  }
  getFileCache(file) {
    return this.#caches.get(file) ?? null;
  }
  getCache(path) {
    return this.getFileCache(this.#vault.getFileByPath(path));
  }
  #findFilesByName(path) {
    this.#filesByName ??= Map.groupBy(this.#vault.getFiles(), (file) => file.name.toLowerCase());
    return this.#filesByName.get(paths.basename(path).toLowerCase()) ?? [];
  }
  getFirstLinkpathDest(linkpath, sourcePath) {
    if (linkpath === "") return this.#vault.getFileByPath(sourcePath);
    const targetPath = (this.#findFilesByName(linkpath).length > 0 ? linkpath : `${linkpath}.md`).toLowerCase();
    const siblingPath = paths.join(paths.dirname(sourcePath), targetPath).toLowerCase();
    const candidates = this.#findFilesByName(targetPath).toSorted((a, b) => a.path.length - b.path.length);
    const findCandidate = (predicate) => candidates.find((file) => predicate(file.path.toLowerCase()));
    return (
      findCandidate((path) => path === targetPath.replace(/^\//, "")) ??
      findCandidate((path) => path === siblingPath) ??
      findCandidate((path) => path.endsWith(`/${targetPath}`)) ??
      null
    );
  }
  fileToLinktext(file, _sourcePath, omitMdExtension = true) {
    const text = this.#findFilesByName(file.name).length === 1 ? file.name : file.path;
    return omitMdExtension ? text.replace(/\.md$/, "") : text;
  }
}

export class FileManager {
  constructor(app) {
    this.app = app;
  }
  /** Like Obsidian's, it serialises the whole block again, so comments and quoting are lost. */
  async processFrontMatter(file, change) {
    await this.app.vault.process(file, (text) => {
      const { frontmatter, contentStart } = getFrontMatterInfo(text);
      const data = parseYaml(frontmatter) ?? {};
      change(data);
      return (Object.keys(data).length > 0 ? `---\n${stringifyYaml(data)}---\n` : "") + text.slice(contentStart);
    });
  }
  /** The default of the setting "Default location for new notes". */
  getNewFileParent() {
    return this.app.vault.getRoot();
  }
  generateMarkdownLink(file, sourcePath, subpath = "", alias = "") {
    return `[[${this.app.metadataCache.fileToLinktext(file, sourcePath)}${subpath}${alias && `|${alias}`}]]`;
  }
  trashFile(file) {
    return this.app.vault.trash(file);
  }
  renameFile(file, path) {
    return this.app.vault.rename(file, path);
  }
}
