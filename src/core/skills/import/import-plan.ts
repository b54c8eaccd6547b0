import { decodeUtf8, encodeUtf8 } from "../../base/bytes.ts";
import {
  confinePath,
  getAncestorDirectories,
  getBaseName,
  getDirectoryName,
  getNameKey,
  getRelativePath,
  isMarkdownPath,
  removeMarkdownExtension,
} from "../../base/paths.ts";
import {
  createFailure,
  createInfo,
  createSuccess,
  createWarning,
  type Problem,
  type Result,
} from "../../base/problem.ts";
import {
  isPortableName,
  isSkillFile,
  isStandardDocumentName,
  isVendorDirectory,
  toSkillDirectoryName,
} from "../../filesystem/file-names.ts";
import { decodeFileText, MAX_FILE_BYTES, normalizeFileText } from "../../filesystem/file-system.ts";
import { createMemoryDirectory } from "../../filesystem/sandboxed-directory.ts";
import { parseTextLink } from "../../filesystem/text-link.ts";
import { readFrontMatter, updateFrontMatter, writeFrontMatter } from "../../markdown/front-matter.ts";
import { repairFrontMatter } from "../front-matter-repair.ts";
import { parseSkill } from "../skill.ts";
import { readZip, type ZipEntry } from "./zip.ts";

interface ImportedFile {
  readonly path: string;
  readonly bytes: Uint8Array;
}

export interface ImportedSkill {
  readonly name: string;
  /** Present if an earlier skill of the archive has this name, so that the skill was renamed to `name`. */
  readonly originalName?: string;
  readonly description: string;
  /** The name of the directory to create in the vault's skills directory. */
  readonly directoryName: string;
  /** Paths are relative to that directory. SKILL.md is last, so an interrupted import leaves no partial skill. */
  readonly files: readonly ImportedFile[];
}

export interface ImportPlan {
  readonly skills: readonly ImportedSkill[];
  /** Reports each entry that will not be written, with the reason. */
  readonly problems: readonly Problem[];
}

const MAX_PATH_CHARS = 400;

/** Changes only the `name` line of valid front matter. Invalid front matter is written again as it was read. */
function renameSkill(text: string, name: string): Uint8Array {
  const updated = updateFrontMatter(repairFrontMatter(text), { name });
  if (updated.ok) return encodeUtf8(updated.value);
  const { data, body } = readFrontMatter(repairFrontMatter(normalizeFileText(text)));
  return encodeUtf8(writeFrontMatter({ ...data, name }, body));
}

/** Includes the archive's root, "". */
const listAncestors = (path: string): string[] => ["", ...getAncestorDirectories(path)];

const isGeneratedName = (name: string): boolean =>
  isVendorDirectory(name) || /^(?:\.DS_Store|Thumbs\.db|\._.*)$/.test(name);

function filterSafeFiles(entries: readonly ZipEntry[], problems: Problem[]): ImportedFile[] {
  const files = new Map<string, ImportedFile>();
  const directories = new Set<string>();
  const generatedNames = new Set<string>();
  for (const { name, kind, bytes } of entries) {
    const rejectEntry = (code: string, reason: string) =>
      problems.push(createWarning(code, `Refused: ${reason}.`, name));
    const path = name.split(/[\\/]/).includes("..") ? null : confinePath(name);
    const parts = path?.split("/") ?? [];
    const key = getNameKey(path ?? "");
    const generatedName = parts.find(isGeneratedName);
    if (path === null) rejectEntry("outside", "it would leave the skill's folder");
    else if (kind === "link") rejectEntry("outside", "it is a link");
    else if (kind === "directory") continue;
    else if (generatedName) generatedNames.add(generatedName.startsWith("._") ? "._*" : generatedName);
    else if (path === "" || path.length > MAX_PATH_CHARS || !parts.every(isPortableName)) {
      rejectEntry("bad-name", "not every system can have a file of this name");
    } else if (directories.has(key) || [key, ...listAncestors(key)].some((each) => files.has(each))) {
      rejectEntry("bad-name", "another entry has the same name");
    } else {
      files.set(key, { path, bytes });
      for (const directory of listAncestors(key)) directories.add(directory);
    }
  }
  for (const name of generatedNames)
    problems.push(createInfo("not-imported", "Left out: a system or a tool made it.", name));
  return [...files.values()];
}

/** Maps each skill's main file to its supporting files. */
function groupFilesBySkill(files: readonly ImportedFile[]): Map<ImportedFile, ImportedFile[]> {
  const skillFilesByDirectory = new Map(
    files.filter(({ path }) => isSkillFile(getBaseName(path))).map((file) => [getDirectoryName(file.path), file]),
  );
  const groups = new Map<ImportedFile, ImportedFile[]>();
  const ungroupedFiles: ImportedFile[] = [];
  for (const file of files) {
    const skillFile = listAncestors(file.path).flatMap((directory) => skillFilesByDirectory.get(directory) ?? [])[0];
    if (skillFile && !groups.has(skillFile)) groups.set(skillFile, []);
    if (skillFile !== file) ((skillFile && groups.get(skillFile)) ?? ungroupedFiles).push(file);
  }

  const notes = ungroupedFiles.filter(({ path }) => isMarkdownPath(path) && !isStandardDocumentName(getBaseName(path)));
  // A file without a description is a skill only at the shallowest depth, or at the root if skill directories exist.
  const topDepth = groups.size > 0 ? 1 : Math.min(...files.map(({ path }) => listAncestors(path).length));
  const described = notes.filter((file) => readFrontMatter(decodeUtf8(file.bytes)).rawValues.has("description"));
  const standaloneFiles =
    described.length > 0 ? described : notes.filter(({ path }) => listAncestors(path).length === topDepth);
  const isSingleSkill = groups.size === 0 && standaloneFiles.length === 1;
  for (const file of standaloneFiles) {
    const isSiblingFile = (other: ImportedFile) => {
      const [first] = getRelativePath(getDirectoryName(file.path), other.path)?.split("/") ?? [];
      return other !== file && first !== undefined && !isSkillFile(first);
    };
    groups.set(file, isSingleSkill ? ungroupedFiles.filter(isSiblingFile) : []);
  }
  return groups;
}

/** Plans the import of a zip, `.skill` or Markdown file without writing. Each skill gets its own directory. */
export function planImport(fileName: string, bytes: Uint8Array): Result<ImportPlan> {
  const entries = isMarkdownPath(fileName)
    ? createSuccess<ZipEntry[]>([{ name: fileName, kind: "file", bytes }])
    : readZip(bytes);
  if (!entries.ok) return entries;
  const problems: Problem[] = [];
  const files = filterSafeFiles(entries.value, problems);
  const unassignedFiles = new Set(files);
  const usedDirectoryNames = new Set<string>();
  const usedNameKeys = new Set<string>();
  const skills: ImportedSkill[] = [];

  for (const [skillFile, others] of groupFilesBySkill(files)) {
    const { path } = skillFile;
    const text = skillFile.bytes.length > MAX_FILE_BYTES ? null : decodeFileText(skillFile.bytes, path);
    if (!text?.ok) {
      unassignedFiles.delete(skillFile);
      problems.push(
        createWarning("unreadable", `Refused: it is not UTF-8 text of up to ${MAX_FILE_BYTES / 1e6} MB.`, path),
      );
      continue;
    }
    if (isMarkdownPath(parseTextLink(text.value) ?? "")) {
      unassignedFiles.delete(skillFile);
      problems.push(createWarning("outside", "Refused: it is a link.", path));
      continue;
    }
    const pathName = isSkillFile(getBaseName(path))
      ? getBaseName(getDirectoryName(path))
      : removeMarkdownExtension(getBaseName(path));
    const fallbackName = pathName || fileName.replace(/\.\w+$/, "");
    const input = {
      text: text.value,
      directory: createMemoryDirectory("", {}),
      file: path,
      source: "",
      path,
      fallbackName,
    };
    const { name, description } = parseSkill(input).skill;
    const preferredName = toSkillDirectoryName(name) || toSkillDirectoryName(fallbackName) || "skill";
    let directoryName = preferredName;
    for (let count = 2; usedDirectoryNames.has(directoryName); count++) directoryName = `${preferredName}-${count}`;
    usedDirectoryNames.add(directoryName);
    const isRenamed = usedNameKeys.has(getNameKey(name));
    usedNameKeys.add(getNameKey(isRenamed ? directoryName : name));
    const supportingFiles = others.map((file) => ({
      ...file,
      path: getRelativePath(getDirectoryName(path), file.path) ?? file.path,
    }));
    skills.push({
      ...(isRenamed ? { name: directoryName, originalName: name } : { name }),
      description,
      directoryName,
      files: [
        ...supportingFiles,
        { path: "SKILL.md", bytes: isRenamed ? renameSkill(text.value, directoryName) : skillFile.bytes },
      ],
    });
    for (const file of [skillFile, ...others]) unassignedFiles.delete(file);
  }

  for (const { path } of unassignedFiles)
    problems.push(createInfo("not-imported", "Left out: it is part of no skill.", path));
  if (skills.length > 0) return createSuccess({ skills, problems });
  const refused = problems.filter(({ severity }) => severity !== "info").slice(0, 3);
  const reason = refused.map(({ path, message }) => ` ${path}: ${message}`).join("");
  return createFailure("no-skill", `${fileName} holds no skill: no SKILL.md and no loose Markdown file.${reason}`);
}
