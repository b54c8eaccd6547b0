import { createMemoryDirectory } from "../../filesystem/sandboxed-directory.ts";
import { getOutputKind, skillSettingsSchema, updateSkillPreference } from "../settings.ts";
import { parseSkill } from "../skill.ts";
import { needsAgent } from "./needs-agent.ts";

const loadSkill = (name, description, body = "Follow the rules.", fields = "") =>
  parseSkill({
    text: `---\ndescription: ${JSON.stringify(description)}\n${fields}\n---\n${body}`,
    directory: createMemoryDirectory(name, {}),
    file: "SKILL.md",
    source: "vault",
    path: name,
    fallbackName: name,
  });

test("the run's choice precedes the stored choice, the declaration and the guess", () => {
  const description = "Critique a scene.";
  const { skill } = loadSkill("scene", description, undefined, "metadata:\n  output: Document");
  const settings = updateSkillPreference(skillSettingsSchema.parse({}), "scene", { output: "properties" });
  expect([
    getOutputKind(skill, settings, "rewrite"),
    getOutputKind(skill, settings),
    getOutputKind(skill),
    getOutputKind(loadSkill("scene", description).skill),
    getOutputKind(null),
  ]).toEqual(["rewrite", "properties", "document", "feedback", "rewrite"]);
});

test("an unknown metadata.output is a warning, and the guess applies", () => {
  const { skill, problems } = loadSkill("scene", "Critique a scene.", undefined, "metadata:\n  output: essay");
  expect(problems).toMatchObject([
    { severity: "warning", message: expect.stringContaining('"essay" in metadata.output') },
  ]);
  expect(getOutputKind(skill)).toBe("feedback");
});

test.each([
  ["rewrite", "pirate", "Talk like a pirate."],
  ["rewrite", "brand", "Write in our brand voice."],
  ["rewrite", "typos", "Check the spelling and grammar."],
  ["rewrite", "table", "Turn the text into a table."],
  ["rewrite", "klar", "Überarbeitet einen Text, bis er klar ist."],
  ["rewrite", "runse", "润色论文段落，不用于从零撰写。"],
  ["rewrite", "dadeum", "문장을 자연스럽게 다듬는다."],
  ["rewrite", "harbour-voice", "Rules for everything that the harbour office publishes."],
  ["feedback", "chapter-review", "Review a chapter for grammar and clarity."],
  ["feedback", "kansou", "原稿を講評する。書き直しやリライトはしない。"],
  ["document", "idioms", "Create a worksheet on translating idioms."],
  ["feedback", "second-opinion", "Give feedback on an essay. Do not rewrite it."],
  ["feedback", "mentor", "Review the text and suggest how to improve it."],
  ["feedback", "lector", "Evalúa un capítulo y señala sus problemas."],
  ["feedback", "razbor", "Пишет разбор и критику рассказа. Проверяет сюжет."],
  ["feedback", "kouhyou", "小説を講評する。"],
  ["document", "newsletter", "Draft a newsletter from the week's notes."],
  ["document", "lettre", "Rédige une lettre de motivation."],
  ["document", "dagang", "根据灵感生成小说大纲。"],
  ["document", "tags-guide", "Explain how static site generators handle dates and front matter."],
  ["properties", "labeller", "Suggest tags for the note."],
  ["properties", "meta", "Generate YAML frontmatter from the content."],
])("the guess is %s for %s: %s", (kind, name, description) => {
  expect(getOutputKind(loadSkill(name, description).skill)).toBe(kind);
});

test("a skill that declares what it changes is a rewrite whatever its wording", () => {
  const { skill } = loadSkill("summary", "Write a summary.", undefined, "metadata:\n  changes: shorter");
  expect(getOutputKind(skill)).toBe("rewrite");
});

const SHELL_BODY = "Run:\n\n```bash\npython3 scripts/lint.py --strict\n```\n";

test.each([
  [true, "ship", "Deploy the branch to the server.", SHELL_BODY, ""],
  [true, "fabu", "调用脚本部署代码。", SHELL_BODY, ""],
  [true, "kortti", "Lisää uusi kortti.", "Muokkaa `src/Card.tsx` ja `deck.ts`. Kutsu `addCard()` ja `useDeck`.", ""],
  [true, "haku", "Etsi lähteet.", "Kutsu `find_papers`, `get_abstract`, `list_authors` ja `save_result`.", ""],
  [true, "viikko", "Viikon muutokset.", "!`git log --since=monday`", ""],
  [true, "tulosta", "Tulosta sivu.", "Valitse tulostin.", "allowed-tools: Bash(lp:*), Bash(lpstat:*)"],
  [true, "quotes", "Look up a passage.", "Quote it.", "allowed-tools: mcp__books__query, mcp__books__list"],
  [false, "luku", "Suunnittele luku.", "Lue `juoni.md`, `hahmot/`, `luvut/01.md` ja `references/tyyli.md`.", ""],
  [false, "post", "Draft a post.", "Start with a scene.", "allowed-tools: Read, Write, Bash, WebSearch"],
  [false, "ship", "Deploy the branch to the server.", SHELL_BODY, "metadata:\n  output: document"],
  [false, "plain", "Rewrite prose in plain words.", SHELL_BODY, ""],
  [false, "outline", "Outline a talk.", "Ask for the audience first.", "allowed-tools: Read, Write"],
])("needsAgent is %s for %s: %s", (expected, name, description, body, fields) => {
  expect(needsAgent(loadSkill(name, description, body, fields).skill)).toBe(expected);
});
