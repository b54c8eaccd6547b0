import type { FileTreeFixture } from "./file-tree.ts";

interface SkillSourceCase {
  readonly title: string;
  /** Relative to the vault. */
  readonly files: FileTreeFixture;
  /** The body of each listed skill, by name. */
  readonly expectedBodies: Record<string, string>;
  readonly expectedCodes: readonly string[];
}

// prettier-ignore
export const SKILL_SOURCE_CASES: readonly SkillSourceCase[] = [
  { title: "a skill in .opencode/skills", files: { ".opencode/skills/x/SKILL.md": "Real." }, expectedBodies: { x: "Real." }, expectedCodes: [] },
  { title: "a SKILL.md that holds the path of another", files: { "_skills/x/SKILL.md": "../../my lib/é/SKILL.md", "my lib/é/SKILL.md": "Real." }, expectedBodies: { x: "Real." }, expectedCodes: [] },
  { title: "a path with backslashes and a line ending", files: { "_skills/x/SKILL.md": "..\\..\\lib\\x\\SKILL.md\r\n", "lib/x/SKILL.md": "Real." }, expectedBodies: { x: "Real." }, expectedCodes: [] },
  { title: "a path to a listed skill", files: { "_skills/x/SKILL.md": "../../.agents/skills/x/SKILL.md", ".agents/skills/x/SKILL.md": "Real." }, expectedBodies: { x: "Real." }, expectedCodes: [] },
  { title: "a path inside the skill's directory", files: { "_skills/x/SKILL.md": "docs/main.md", "_skills/x/docs/main.md": "Real." }, expectedBodies: { x: "Real." }, expectedCodes: [] },
  { title: "a file that holds the path of a skill directory", files: { ".claude/skills/x": "../../lib/x", "lib/x/SKILL.md": "Real." }, expectedBodies: { x: "Real." }, expectedCodes: [] },
  { title: "a path to a note", files: { "_skills/x/SKILL.md": "../../Diary.md", "Diary.md": "Private" }, expectedBodies: {}, expectedCodes: ["outside"] },
  { title: "a path to a SKILL.md at the vault's root", files: { "_skills/x/SKILL.md": "../../SKILL.md", "SKILL.md": "Wide" }, expectedBodies: {}, expectedCodes: ["outside"] },
  { title: "a file that holds the path of the vault's root", files: { "_skills/x": "../.", "SKILL.md": "Wide" }, expectedBodies: {}, expectedCodes: ["outside"] },
  { title: "a path to an absent file", files: { "_skills/x/SKILL.md": "docs/main.md", "_skills/y": "../absent" }, expectedBodies: {}, expectedCodes: ["broken-link", "broken-link"] },
  { title: "a path to itself", files: { "_skills/x/SKILL.md": "./SKILL.md" }, expectedBodies: {}, expectedCodes: ["unreadable"] },
  { title: "a one-line instruction that ends in a path", files: { "_skills/x/SKILL.md": "Follow a/b.md", "_skills/y/SKILL.md": "遵循a/b.md" }, expectedBodies: { x: "Follow a/b.md", y: "遵循a/b.md" }, expectedCodes: [] },
  { title: "a skill in Latin-1 or UTF-16", files: { "_skills/x.md": Buffer.from("Résumé", "latin1"), "_skills/y.md": Buffer.from("\uFEFF改写", "utf16le") }, expectedBodies: {}, expectedCodes: ["unreadable", "unreadable"] },
  { title: "a replacement character in valid UTF-8", files: { "_skills/x.md": "Remove \uFFFD." }, expectedBodies: { x: "Remove \uFFFD." }, expectedCodes: [] },
];
