import { createCliFixture } from "../support/cli-fixture.ts";

test.each([
  ["absent", 1],
  ["file.txt", 1],
  ["broken", 0],
])("list --skills %s reports its error and exits with %d", async (directory, expected) => {
  const cli = await createCliFixture({ "file.txt": "", "broken/bad/SKILL.md": "a\0b" });
  const { code, stderr } = await cli.run(["list", "--skills", directory]).finally(cli.close);
  expect([code, stderr]).toEqual([expected, expect.stringMatching(/^error: /)]);
});
