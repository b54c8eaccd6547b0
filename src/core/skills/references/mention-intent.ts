import { getBaseName, isAbsolutePath, isMarkdownPath } from "../../base/paths.ts";
import { isSkillFile, isStandardDocumentName } from "../../filesystem/file-names.ts";
import type { FileMention } from "./mentions.ts";
import { hasPlaceholder } from "./path-patterns.ts";

// Infers from the surrounding words, in several languages, what a mention means. Most names that match no file are
// outputs, examples or files of the user's project. These rules decide between the severities `warning` and `info`.

const READ_VERB =
  /\b(?:read|reads|see|follow|follows|following|consult|load|refer|references?|review|check|apply|use|using|open|obey|include|per|according to|based on|(?:stick|adhere) to|(?:described|defined|listed|documented|detailed|found|specified|outlined|rules|guidelines|guide|voice|style|tone|format|examples|instructions|details) (?:are )?(?:in|from|of)|(?:rules|guide|guidelines|voice|style|tone)(?=[*_]*:)|siehe|lies|folge|befolge|beachte|voir|lire|lis|consult[ae][rz]?|suis|suivez|respectez?|ver|veja|lee|leia|sigue|siga|segui|vedi|leggi|zie|lees|volg)\b|см\.|смотри|прочита|прочти|следуй|参考|参见|参照|详见|阅读|读取|遵循|按照|见/gi;

const WRITE_VERB =
  /\b(?:writes?|written|writing (?:to|a|the)|saves?|saved|saving|creates?|created|creating|generates?|generated|outputs?|deliverables?|produces?|produced|appends?|updates?|updated|maintains?|exports?|emits?|stores?|stored|put|record|rename|move|delete|edit|add to|log to|named|called|speichere?|schreibe?|erstelle|enregistrez?|guarda|escribe|salv[ae]|escreva)\b|сохран|созда|запиш|保存|生成|创建|写入|输出|更新/gi;

const EXAMPLE_MARKER = /\b(?:e\.g|for example|such as|(?:examples?|usage|user)(?=[*_]*:))\b|например|例如/gi;

/** The verb can also follow the name, and always does in Japanese and Korean. */
const TRAILING_READ_VERB =
  /^\W{0,3}(?:says|describes|defines|explains|for (?:details|more)|(?:has|holds|contains) the (?:full|rules))\b|^\W{0,3}§|^[^。.]{0,12}(?:を参照|を読|に従|참고|참조)/;
const TRAILING_WRITE_VERB = /^[^。.]{0,12}(?:保存|作成|出力|書き|저장|생성)/;

/** The maximum distance in characters from a verb to its mention, not counting other file names. */
const MAX_VERB_DISTANCE = 48;

const findLastMatchIndex = (text: string, pattern: RegExp): number => [...text.matchAll(pattern)].pop()?.index ?? -1;

/** Classifies the mention by the nearest verb in its sentence. Returns null if there is none. */
export function classifyMentionVerb({ before, after }: FileMention): "read" | "write" | "example" | null {
  if (/\s(?:>>?|-o|--out(?:put)?)[\s=]*["'`]?$/.test(before) && !/^[\s>]*$/.test(before)) return "write";
  const sentence = before
    .slice(findLastMatchIndex(before, /[.!?;][*_]* (?=\p{Lu}|$)|。/gu) + 1)
    .replace(/`[^`]*`|\S+\.md\b/g, "");
  const findNearbyIndex = (pattern: RegExp) => {
    const index = findLastMatchIndex(sentence, pattern);
    return sentence.length - index > MAX_VERB_DISTANCE ? -1 : index;
  };
  const [readIndex, writeIndex, exampleIndex] = [
    findNearbyIndex(READ_VERB),
    findNearbyIndex(WRITE_VERB),
    findNearbyIndex(EXAMPLE_MARKER),
  ];
  // In `User: "Review draft.md"`, the verb is part of the example.
  const isQuoted = exampleIndex >= 0 && /["“][^"“”]+$/.test(sentence.slice(exampleIndex));
  if (!isQuoted && (readIndex > Math.max(writeIndex, exampleIndex) || TRAILING_READ_VERB.test(after))) return "read";
  // In "create a report from template.md", the file is not what gets written.
  const sourceIndex = findNearbyIndex(/\b(?:with|from|like)\b|\|/g);
  if ((writeIndex > sourceIndex && writeIndex > exampleIndex) || TRAILING_WRITE_VERB.test(after)) return "write";
  return exampleIndex >= 0 ? "example" : null;
}

/** "If it exists" and "the project's …" indicate that the file does not belong to the skill. */
const CONDITIONAL =
  /\bif (?:present|available|there is)\b|\b(?:if|whether|when)\b[^.]{0,60}\b(?:exists?|present|absent)\b/i;
const USER_OWNERSHIP =
  /\b(?:(?:user|project|repo|repository|customer|client)['’]s|their|existing|legacy(?: \w+)?)(?: own| root)?\W*$/i;
const TRAILING_USER_OWNERSHIP =
  /^\W*(?:file )?(?:(?:in|at|from|of) (?:the|your|their) (?:project|repo|root|current|working|workspace)|\w+ by the user)/i;

/**
 * Upper-case names common in projects. Unlike a standard document name, one resolves to the skill's file if it exists.
 */
const PROJECT_DOCUMENT =
  /^(?:TODO|TASKS?|PLAN|ROADMAP|DESIGN|ARCHITECTURE|PRD|SECURITY|PRIVACY|MEMORY|SOUL|USER|STATUS|STATE|PROGRESS|\w+_TEMPLATE)\.md$/;

/** The artifacts of spec-driven workflows, and the directories in which a project keeps its documents and code. */
const WORKFLOW_DOCUMENT = /^(?:plan|spec|tasks|todo|progress)\.md$/;
const PROJECT_DIRECTORY = /^(?:docs?|specs?|plans|src)\//i;

/** Whether the mention is in a quoted sentence or a line that is marked as wrong, both of which are sample text. */
const isInSampleText = ({ before, after }: FileMention): boolean =>
  /^[^"“”]*[.!?]["”](?:\s|$)/.test(after) || /^\W*❌/u.test(before);

/** Conventional placeholder names, such as `path/to` or `filename.md`. */
const PLACEHOLDER_NAME =
  /\b(?:path\/to|YYYY|XXX)|\.\.\.|…|^(?:file(?:name)?|(?:wiki)?links?|note name|your-.*)(?:\.md)?$/i;

/** Conventional directory names for a skill's supporting files. */
const RESOURCE_DIRECTORY =
  /^(?:references?|refs?|resources?|assets|templates?|examples?|rules|guides?|guidelines|prompts|workflows|checklists|patterns|styles)\//i;

export const isInResourceDirectory = (path: string): boolean => RESOURCE_DIRECTORY.test(path);

/** A chat model is not expected to receive these files, and `Skill.unsupportedFeatures` already reports scripts. */
export const isProgramOrImage = (path: string): boolean =>
  /\.(?:py|sh|bash|[mc]?[jt]sx?|rb|ps1|png|jpe?g|gif|svg|webp)$/i.test(path);

/** Ignores letter case, because prose often writes these names in lower case. */
const matchesStandardDocumentName = (name: string): boolean => isStandardDocumentName(name.toUpperCase());

/**
 * A bare README.md or CLAUDE.md means the user's file, even if the skill has one. Skills do store their own text under
 * other standard names, such as AGENTS.md, so those mean the user's file only if the context indicates it.
 */
export function isUserFileMention(mention: FileMention): boolean {
  const { path, form, before, after } = mention;
  if (form === "link" || form === "wikilink") return false;
  if (path.startsWith("./"))
    return (
      matchesStandardDocumentName(path.slice(2)) && (USER_OWNERSHIP.test(before) || TRAILING_USER_OWNERSHIP.test(after))
    );
  if (!matchesStandardDocumentName(path)) return false;
  if (/(?:this skill['’]s|bundled)\W*$/i.test(before) || /^\W*(?:in|of|from) this (?:skill|folder)/i.test(after))
    return false;
  if (/^(?:readme|claude|skill)\b/i.test(path)) return true;
  const mentionsProject = /\b(?:readme|claude\.md|project|repo|repository|user|your)\b/i.test(`${before} ${after}`);
  return isStandardDocumentName(path) && (mentionsProject || classifyMentionVerb(mention) === "write");
}

interface UnresolvedMentionContext {
  /** Whether any sentence of the skill writes a file with this name. */
  readonly isOutput: boolean;
  /** The path after a prefix that names the skill directory, or null if it has no such prefix. */
  readonly skillRelativePath: string | null;
  /** Whether the path's first segment is a directory of the skill. */
  readonly hasTopDirectory: boolean;
  /** The file that contains the mention. */
  readonly from: string;
}

/** Returns what an unresolved mention probably is, as a phrase for the message. Returns null for a broken reference. */
export function classifyUnresolvedMention(
  mention: FileMention,
  { isOutput, skillRelativePath, hasTopDirectory, from }: UnresolvedMentionContext,
): string | null {
  const { path, form, before, after } = mention;
  const verb = classifyMentionVerb(mention);
  if (hasPlaceholder(skillRelativePath ?? path) || PLACEHOLDER_NAME.test(path)) return "a pattern";
  const startsAtParent = path.startsWith("../");
  if (isProgramOrImage(path) && !(form === "link" && startsAtParent)) return "a script or an image";
  if (mention.isSample && (skillRelativePath === null || isOutput)) return "part of a code sample";
  // Links in a template are relative to the document generated from it.
  if (/template|example|sample|^assets/i.test(from) && from.includes("/") && !isInResourceDirectory(path))
    return "part of a template";
  if (form === "link" && (/\.\w+$/.test(path) || isInResourceDirectory(path))) return null;
  if (isOutput) return "an example or a file to write";
  if (form === "link") return "a web address";
  if (startsAtParent || skillRelativePath !== null) return null;
  const isConditional = CONDITIONAL.test(`${before} ${after}`);
  if (isAbsolutePath(path) && form !== "attachment")
    return isMarkdownPath(path) && verb === "read" && !isConditional ? null : "a file or folder of the user's";
  const isOwnPath = hasTopDirectory || isInResourceDirectory(path);
  if (!isOwnPath && path.includes("/") && isInSampleText(mention)) return "an example";

  const name = getBaseName(path);
  const belongsToAnotherSkill =
    isMarkdownPath(path) && (path.includes("/references/") || (isSkillFile(name) && name !== path));
  if (
    (matchesStandardDocumentName(name) && !belongsToAnotherSkill) ||
    PROJECT_DOCUMENT.test(path) ||
    WORKFLOW_DOCUMENT.test(path) ||
    (PROJECT_DIRECTORY.test(path) && !isOwnPath && !belongsToAnotherSkill && form !== "attachment") ||
    /^\.[\w-]+\//.test(path.replace(/^\.\//, "")) ||
    USER_OWNERSHIP.test(before) ||
    TRAILING_USER_OWNERSHIP.test(after) ||
    (!isInResourceDirectory(path) && isConditional)
  ) {
    return "a file of the user's project";
  }
  const hasSkillPath =
    isInResourceDirectory(path) || path.startsWith("./") || (belongsToAnotherSkill && !isSkillFile(name));
  if (form === "attachment" || hasSkillPath || verb === "read") return null;
  return form === "wikilink" ? "an example of a link" : "a file of the user's project";
}
