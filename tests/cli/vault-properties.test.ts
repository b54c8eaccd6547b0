import { createCliFixture } from "../support/cli-fixture.ts";
import { startScriptedServer } from "../support/servers/scripted.ts";

test("a properties run with --vault sends the names and types of the notes' properties, and none of a skill's", async () => {
  const model = await startScriptedServer();
  const cli = await createCliFixture({
    "vault/Book.md": "---\nrating: 5\nauthor: Confidential\n---\n",
    "vault/_skills/helper/SKILL.md": "---\nname: helper\ndescription: Helps.\n---\nHelp.\n",
  });
  try {
    model.reply("rating: '4'");
    const args = ["run", "helper", "--vault", "vault", "--output", "properties", "--base-url", model.url];
    const { stdout } = await cli.run(args, { input: "A fine book.\n" });
    expect(stdout).toBe("---\nrating: 4\n---\nA fine book.\n");
    const request = JSON.stringify(model.requests[0].body);
    expect(request).toContain(": rating (number), author (text).");
    expect(request).not.toContain("Confidential");
  } finally {
    await Promise.all([cli.close(), model.close()]);
  }
});
