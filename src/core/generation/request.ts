import type { Span } from "../markdown/spans.ts";
import type { Passage } from "../passage/passage.ts";
import type { ExpectedChange } from "../skills/expected-changes.ts";
import type { OutputKind } from "../skills/output/kind.ts";
import type { ReferenceResolution } from "../skills/references/resolver.ts";
import type { Skill } from "../skills/skill.ts";
import type { NoteSource } from "./sources/load-sources.ts";

export type { OutputKind };

export interface PropertyDefinition {
  readonly name: string;
  /** Obsidian's name for it: text, multitext, number, checkbox, date, datetime, tags or aliases. */
  readonly type: string;
}

/** The fields of a skill that a run displays. Unlike `Skill`, it holds no file system and is serialisable. */
export type SkillSummary = Pick<Skill, "name" | "source" | "path" | "embedded" | "unsupportedFeatures">;

/** What the user asked for, as plain data. It is the same for every attempt of a run. */
export interface RunInput {
  /** Null if the instruction is sent without a skill. */
  readonly skill: SkillSummary | null;
  readonly passage: Passage;
  /** The text between several selections, as offsets in `passage.text`. It is neither sent nor changed. */
  readonly gaps?: readonly Span[];
  readonly instruction: string;
  /** Read-only text around the passage. Empty unless the `noteContext` setting is on. */
  readonly noteContext: string;
  /** The notes that the user chose as read-only material. Those with a `problem` are not sent. */
  readonly sources: readonly NoteSource[];
  readonly outputKind: OutputKind;
  /** The properties that the vault's notes use, most frequent first. Sent only for the output kind `properties`. */
  readonly vaultProperties?: readonly PropertyDefinition[];
  /** Decides what the prompt demands and what the checks report. */
  readonly expectedChanges: readonly ExpectedChange[];
  /** A change that alters one of these starts rejected. They are never sent. */
  readonly protectedTerms?: readonly string[];
}

/** A further turn: `instruction` asks for a revision of `previousText`. */
export interface FollowUp {
  readonly previousText: string;
  readonly instruction: string;
  /** `previousText` asks questions instead, and `instruction` is the user's answer, which is sent as typed. */
  readonly isAnswer?: boolean;
  /** The unselected ranges of `previousText`. Present only if it is a rewrite of several selections. */
  readonly gaps?: readonly Span[];
}

/** Everything that determines the text of a request. Built only by `createRunRequest`. */
export interface RunRequest extends RunInput {
  readonly skill: Skill | null;
  /** The comments that are never sent, as offsets in the note. The parts of a passage inherit them. */
  readonly privateSpans: readonly Span[];
  readonly resolution: ReferenceResolution;
  /** Whether the model is offered a tool that reads the skill's other files. */
  readonly filesOnDemand: boolean;
  readonly followUps: readonly FollowUp[];
  /** For a group of blocks, the title of the heading above it. */
  readonly headingTitle?: string;
  readonly promptRules: PromptRules;
}

/** The parts of a prompt that depend on the output kind. */
export interface PromptRules {
  /** Opens the system prompt. A sentence without its full stop. */
  readonly role: string;
  /** Closes the system prompt. Constant, so that prompt caches hit. */
  readonly systemRules: string;
  /** Sent in place of an empty passage. */
  readonly emptyPassageText: string;
  /** A sentence that follows a non-empty passage and says that it is data, or "". With it, the passage is delimited. */
  getPassageNotice(request: RunRequest): string;
  /** Restates the task of `skill` in one sentence, which precedes the user's instruction. */
  describeTask(skill: Skill): string;
  /** The sentences that follow the user's instruction. */
  getConstraints(request: RunRequest): readonly string[];
  formatFollowUp(instruction: string): string;
  /** The output limit and the context size are computed from this estimate. */
  estimateReplyTokens(request: RunRequest): number;
}
