import { mapConcurrently } from "../../base/concurrency.ts";
import { isInsideDirectory, isMarkdownPath } from "../../base/paths.ts";
import { createError, createInfo, createWarning, type Problem } from "../../base/problem.ts";
import { findUnpairedMarks } from "../../markdown/unpaired-marks.ts";
import { createImportedNoteMatcher, type AuthoringScope } from "../settings.ts";
import {
  findMisspeltKind,
  formatKindTag,
  getConventionFields,
  getDeclaredKinds,
  NOTE_KINDS,
  type NoteConvention,
} from "./convention.ts";
import { createEmbedExpander, hasShellCommand } from "./embeds.ts";
import { parseAuthoredNote, type AuthoredNote } from "./note.ts";
import { readFieldsWithoutComments } from "./public-fields.ts";
import { createUnclosedCommentError } from "./unclosed-comment.ts";
import type { VaultSnapshot } from "./vault.ts";

const KIND_NAME_PATTERN = new RegExp(NOTE_KINDS.join("|"), "i");

/**
 * Detects a kind in front matter that does not parse, so that a marked note is never dropped from an export silently.
 */
function hasKindMarker(rawFrontMatter: string, convention: NoteConvention): boolean {
  if (convention.typeSource === "property") return /type"?:\s*["']?(skill|agent|policy|command)\b/.test(rawFrontMatter);
  return NOTE_KINDS.some((kind) =>
    rawFrontMatter.toLowerCase().includes(formatKindTag(kind, convention).toLowerCase()),
  );
}

/** Returns the marked notes in `scope`, sorted by path. A note whose cached front matter has no kind is not read. */
export async function collectNotes(
  vault: VaultSnapshot,
  scope: AuthoringScope,
  convention: NoteConvention,
): Promise<{ notes: AuthoredNote[]; problems: Problem[] }> {
  const isImported = createImportedNoteMatcher(vault.paths, scope.sourceDirectories);
  const expandEmbeds = createEmbedExpander(vault, isImported);
  const candidates = vault.paths.filter((path) => {
    if (!isMarkdownPath(path) || !isInsideDirectory(path, scope.directory)) return false;
    const cachedFrontMatter = vault.getCachedFrontMatter(path);
    return (
      cachedFrontMatter === null ||
      getDeclaredKinds(cachedFrontMatter, convention).length > 0 ||
      findMisspeltKind(cachedFrontMatter, convention)
    );
  });

  async function collectNote(path: string): Promise<{ note?: AuthoredNote; problems: readonly Problem[] }> {
    const vaultNote = await vault.readNote(path);
    if (!vaultNote.ok) return { problems: isImported(path) ? [] : [vaultNote.problem] };
    const { rawFrontMatter, encodingProblem } = vaultNote.value;
    if (!KIND_NAME_PATTERN.test(rawFrontMatter)) return { problems: [] };
    const { data, body, problems: parseProblems } = vaultNote.value.parse();
    const [kind, ...otherKinds] = getDeclaredKinds(data, convention);
    const intendedKind = !kind && findMisspeltKind(data, convention);
    if (!kind && !intendedKind && !(parseProblems.length > 0 && hasKindMarker(rawFrontMatter, convention)))
      return { problems: [] };
    if (isImported(path)) {
      return {
        problems: [createInfo("note-imported", "It is in a skill's folder, so it does not count as authored.", path)],
      };
    }
    if (encodingProblem) return { problems: [encodingProblem] };
    if (intendedKind) {
      const message = `It is skipped. To count, its type must be exactly ${intendedKind}: in lowercase, and not a list or link.`;
      return { problems: [createWarning("kind-misspelt", message, path)] };
    }
    if (!kind) {
      const message = "It seems to be marked, but its properties cannot be read. Quote any value that holds a colon.";
      return { problems: [createError("front-matter-invalid", message, path)] };
    }
    if (otherKinds.length > 0) {
      const message = `It is tagged as ${[kind, ...otherKinds].join(" and as ")}, so it is skipped. Keep one tag.`;
      return { problems: [createWarning("kind-multiple", message, path)] };
    }
    const expansion = await expandEmbeds(path, body);
    const publicData = readFieldsWithoutComments(rawFrontMatter);
    const fields = getConventionFields(publicData ?? data, convention);
    const { note, problems } = parseAuthoredNote({ path, kind, ...expansion }, fields);
    const { label, description, slot, passthrough } = note;
    for (const [key, value] of Object.entries({ ...passthrough, name: fields.name, label, description, slot })) {
      if ([value].flat().some((item) => typeof item === "string" && findUnpairedMarks(item).length > 0))
        problems.push(createUnclosedCommentError(`the property "${key}"`, path));
    }
    if (publicData)
      problems.push(createInfo("comments-left-out", "The %% comments in its properties are not exported.", path));
    if (parseProblems.length > 0) {
      const message = "Its properties are not valid YAML, and were read as typed. Quote any value that holds a colon.";
      problems.push(createWarning("front-matter-invalid", message, path));
    }
    if ((kind === "skill" || kind === "command") && hasShellCommand(note.body)) {
      problems.push(createWarning("inline-shell", "It holds a shell command that Claude Code runs on each use.", path));
    }
    return { note, problems: [...problems, ...expansion.problems] };
  }

  if (scope.directory !== "" && !vault.paths.some((path) => isInsideDirectory(path, scope.directory))) {
    const message = "The authoring folder is empty, or is no longer there.";
    return { notes: [], problems: [createWarning("folder-empty", message, scope.directory)] };
  }
  const results = await mapConcurrently(candidates.sort(), collectNote);
  return { notes: results.flatMap(({ note }) => note ?? []), problems: results.flatMap(({ problems }) => problems) };
}
