import { selectPassage } from "../../../passage/passage.ts";
import { createReview } from "../../../runs/review.ts";
import { createRunRequest } from "../../create-request.ts";
import { buildChatRequest } from "../../prompt/chat-request.ts";
import { MERGE_PROPERTIES_ACTION, PROPERTIES_HANDLER } from "../properties.ts";
import { mergeProperties } from "./rows.ts";

const NOTE = "---\nStatus: SECRET # stage\ndue:\ntags: [old]\n---\nText.";
const vaultProperties = [
  { name: "rating", type: "number" },
  { name: "due", type: "date" },
  { name: "people", type: "multitext" },
];
const { passage } = selectPassage(NOTE, NOTE.length - 5, NOTE.length);
const request = createRunRequest({ skill: null, passage, outputKind: "properties", vaultProperties });
const parseReply = (text) =>
  PROPERTIES_HANDLER.parseReply(request, { status: "finished", text, reasoning: "", problem: null, warnings: [] });

test("the prompt has the names and types of the note and the vault, and no value", () => {
  const prompt = JSON.stringify(buildChatRequest(request));
  for (const property of ["Status (text)", "due (date)", "tags (list)", "rating (number)", "people (list)"])
    expect(prompt).toContain(property);
  expect(prompt).not.toContain("SECRET");
});

test.each([
  ["tags: [a, b]", ""],
  ["---\ntags:\n  - a\n  - b\n---", ""],
  ["Here:\n\n```yaml\n---\ntags:\n- #a\n- #b\n---\n```\nDone.", "Here:\n\nDone."],
  ["---\ntags: a, b\n---\nText.\n\n```js\nx: 1\n```", "Text.\n\n```js\nx: 1\n```"],
  ['{"Tags": ["#a", "b"]}', ""],
  ["These are the ones that I suggest:\ntags: #a #b", "These are the ones that I suggest:"],
  ["tags: [#a, #b]\n\nNote: it names no date.", "Note: it names no date."],
])("the properties of %j are found", (reply, commentary) => {
  expect(parseReply(reply)).toMatchObject({ status: "ready", text: "tags:\n  - a\n  - b\n", commentary });
});

test("values take the known names and types", () => {
  expect(parseReply('status: done\nrating: "4"\npeople: [[Ann, Jr]]').text).toBe(
    "Status: done\nrating: 4\npeople:\n  - '[[Ann, Jr]]'\n",
  );
});

test("an empty value never clears a property, and is named", () => {
  expect(parseReply("status:\nrating: 4")).toMatchObject({
    text: "rating: 4\n",
    warnings: [{ message: expect.stringContaining("Status") }],
  });
});

test("a reply with over 100 properties is refused", () => {
  const reply = Array.from({ length: 101 }, (_, index) => `key${index}: 1`).join("\n");
  expect(parseReply(reply).problem?.code).toBe("too-many-properties");
});

test("a template in a value is one finding, for its row", () => {
  const review = createReview(request, "a: 1\nb: <% tp.run() %>\nc: 2\n");
  expect(review.getFindings()).toMatchObject([{ code: "active-content", changes: [1] }]);
});

test("a reply without properties fails, and keeps its text", () => {
  expect(parseReply("I found none.")).toMatchObject({ status: "failed", commentary: "I found none." });
});

test.each([
  [
    "# top\nb: 'x' # keep\na: 1 # why\n\nc: [ 1 ]\n",
    "a: 2\nd: new\n",
    "# top\nb: 'x' # keep\na: 2 # why\n\nc: [ 1 ]\nd: new\n",
  ],
  ["tags: [Old] # mine\n", "tags: [old, 'a, b', c]\n", 'tags: [Old, "a, b", c] # mine\n'],
  [
    "tags:\n# first\n- old # why\n# next\nb: 1\n",
    "tags: [new]\n",
    "tags:\n# first\n- old # why\n- new\n# next\nb: 1\n",
  ],
  ["due: # later\nb: 1\n", "due: soon\n", "due: soon # later\nb: 1\n"],
  ["tags: old\n", "tags: [new]\n", "tags:\n  - old\n  - new\n"],
])("merging keeps comments, order and old items (%#)", (yaml, proposed, expected) => {
  for (const lineEnd of ["\n", "\r\n"]) {
    const createNote = (source) => `---\n${source}---\nText.\n`.replaceAll("\n", lineEnd);
    expect(mergeProperties(createNote(yaml), proposed)).toEqual({ ok: true, value: createNote(expected) });
  }
});

test.each([
  [NOTE.replace("SECRET", "mine"), "changed"],
  [NOTE.replace("due:", "due: ["), "front-matter"],
  [NOTE.replace("[old]", "[old, mine]"), undefined],
])("the note %j at the moment of the write gives the conflict %s", (noteText, code) => {
  const output = { passage, text: "Status: done\ntags: [new]\n" };
  expect(MERGE_PROPERTIES_ACTION.findConflict(output, { noteText })?.code).toBe(code);
});
