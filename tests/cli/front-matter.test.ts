import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { createCliFixture } from "../support/cli-fixture.ts";
import { startScriptedServer } from "../support/servers/scripted.ts";

test.each(["\n", "\r\n"])("--write never adds a second front matter block to a file with %j", async (lineEnd) => {
  const note = ["---", "title: Old", "---", "The hall was really rather cold.", ""].join(lineEnd);
  const [model, cli] = [await startScriptedServer(), await createCliFixture({ "note.md": note })];
  try {
    model.reply("---\ntitle: Hall\n---\nThe hall was cold.");
    const { stdout, stderr } = await cli.run(["run", "tighten", "note.md", "--write", "--base-url", model.url]);
    expect(await readFile(join(cli.home, "note.md"), "utf8")).toBe(note);
    expect(stdout).toBe(note.replace("really rather ", ""));
    expect(stderr).toContain("title: Hall");
  } finally {
    await Promise.all([cli.close(), model.close()]);
  }
});
