import { CONNECTION_PRESETS } from "../providers/descriptors/registry.ts";
import { addConnection, removeConnection, setDefaultConnection } from "./connections.ts";
import { settingsSchema } from "./schema.ts";

const [ollama, openai] = CONNECTION_PRESETS;
const createSettings = (fields) => settingsSchema.parse({ version: 1, ...fields });

test("a preset never takes the id or the name of a connection", () => {
  const before = createSettings({ connections: [ollama, { ...openai, name: "Ollama 2" }] });
  expect(addConnection(before, ollama).connections.at(-1)).toMatchObject({ id: "ollama-3", name: "Ollama 3" });
});

test("choosing a preset makes the added connection the default, even under another id", () => {
  const after = setDefaultConnection(createSettings({ connections: [{ ...ollama, name: "OpenAI" }] }), "openai");
  expect(after).toMatchObject({ connection: "openai-2", connections: [{}, { id: "openai-2", kind: "openai" }] });
  expect(setDefaultConnection(after, "ollama")).toEqual({ ...after, connection: "ollama" });
});

test("removing the default connection selects another, and clears only the model preferences that used it", () => {
  const preferences = [
    { name: "on the default", model: "small" },
    { name: "elsewhere", connection: "openai", model: "large" },
  ];
  const after = removeConnection(createSettings({ connections: [ollama, openai], skills: { preferences } }), "ollama");
  expect(after).toMatchObject({
    connection: "openai",
    connections: [openai],
    skills: { preferences: [{ connection: "", model: "" }, preferences[1]] },
  });
});
