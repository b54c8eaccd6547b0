import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { createCliFixture } from "../support/cli-fixture.ts";
import { startScriptedServer } from "../support/servers/scripted.ts";

// `npm run bench -- markdown` measures how the time grows on these inputs.

let cli;
afterEach(() => cli.close());

test("run rewrites one long line after an unclosed bracket", async () => {
  const text = `a[i][teh ${"word ".repeat(40_000)}end\n`;
  const expected = text.replace("teh", "the");
  cli = await createCliFixture({ "note.md": text });
  const model = await startScriptedServer();
  try {
    model.reply({ chunks: [expected] });
    await cli.run(["run", "proofread", "note.md", "--write", "--base-url", model.url]);
  } finally {
    await model.close();
  }
  expect(await readFile(join(cli.home, "note.md"), "utf8")).toBe(expected);
});

test.each([
  ["a long run of spaces", `a${" ".repeat(600_000)}b`],
  ["repeated list markers", `${"- ".repeat(120_000)}b`],
])("validate finds the comment after %s", async (_, body) => {
  cli = await createCliFixture({ "vault/a.md": `---\ntype: skill\ndescription: A\n---\n${body} %%c%%\n` });
  const { code, stdout } = await cli.run(["validate", "vault", "--scope", ".", "--json"]);
  expect(code).toBe(0);
  expect(stdout).toContain("comments-left-out");
});

test("list reads a description after many blank lines of front matter", async () => {
  cli = await createCliFixture({ "many/a/SKILL.md": `---\nname: a\n${"\n".repeat(28_000)}description: Late\n---\nb` });
  expect((await cli.run(["list", "--skills", "many"])).stdout).toContain("Late");
});
