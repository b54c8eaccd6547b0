import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { createWorkspace, unwrapResult } from "../../../tests/support/authoring/workspace.ts";
import { createAuthoringTools } from "./authoring-tools.ts";

async function markNote(keys) {
  const { authoring, state, vault } = await createWorkspace({ "A.md": `---\n${keys}\n---\nBody.` });
  const tool = createAuthoringTools(authoring, () => state.settings).find(({ name }) => name === "vault_skills_mark");
  const result = await tool.run({ path: "A.md", type: "skill", description: "New" });
  return { result, text: await readFile(join(vault, "A.md"), "utf8") };
}

test.each([
  ["description: Old", [{ key: "description", value: '"Old"' }]],
  ["type: policy\ndescription: Old", undefined],
  ["topic: boats", undefined],
])("marking a note with %j reports the replaced properties %j", async (keys, expected) => {
  const { result, text } = await markNote(keys);
  expect(unwrapResult(result).replaced).toEqual(expected);
  expect(text).toContain("description: New\n");
});

test("a note with a type of its own is not marked", async () => {
  const { result, text } = await markNote("type: meeting");
  expect(result.problem.code).toBe("mark-overwrites");
  expect(text).toBe("---\ntype: meeting\n---\nBody.");
});
