import { createCliFixture } from "../support/cli-fixture.ts";

const NOTE = "Adults should really take 10 mg a day.\n\nKeep the bottle away from children.\n";

let cli;
afterEach(() => cli.close());

async function runCheck(files, ...args) {
  cli = await createCliFixture(files);
  return cli.run(["check", ...args]);
}

const parseLines = (stdout) =>
  stdout
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

test("a faithful edit exits with 0, whatever its line ends and byte order mark", async () => {
  const after = `\uFEFF${NOTE.replace("should really ", "").replaceAll("\n", "\r\n")}`;
  const result = await runCheck({ "a.md": NOTE, "b.md": after }, "a.md", "b.md");
  expect(result).toEqual({ code: 0, stdout: "No findings.\n", stderr: "" });
});

test("a finding is printed and exits with 1", async () => {
  const result = await runCheck({ "a.md": NOTE, "b.md": NOTE.replace("10", "5") }, "a.md", "b.md");
  expect(result).toEqual({ code: 1, stdout: "1 finding.\n", stderr: "warning: The figure “10 mg” became “5 mg”.\n" });
});

test("an emptied file is a finding in the JSON", async () => {
  const { stdout } = await runCheck(
    { "a.md": "Keep the bottle away from children.", "b.md": "" },
    "a.md",
    "b.md",
    "--json",
  );
  expect(JSON.parse(stdout)).toMatchObject({ ok: false, problems: [{ code: "paragraph-lost" }] });
});

test("--changes declares what the edit may change", async () => {
  const files = { "a.md": NOTE, "b.md": "Adults take 10 mg a day.\n" };
  expect((await runCheck(files, "a.md", "b.md", "--changes", "shorter")).code).toBe(0);
});

test("--pairs prints one line for each pair, and an invalid line affects no other", async () => {
  const lines = [
    JSON.stringify({ id: "good", before: "It is very cold.", after: "It is cold." }),
    "{",
    "",
    JSON.stringify({ id: 7, before: "See [[Plan]]." }),
    JSON.stringify({ before: "See [[Plan]].", after: "See it." }),
  ];
  const { stdout, code } = await runCheck({ "pairs.jsonl": lines.join("\r\n") }, "--pairs", "pairs.jsonl");
  expect(parseLines(stdout)).toMatchObject([
    { id: "good", problems: [] },
    { id: 2, problems: [{ code: "invalid-pair" }] },
    { id: 7, problems: [{ code: "invalid-pair" }] },
    { id: 5, problems: [{ code: "link-lost" }] },
  ]);
  expect(code).toBe(1);
});

test("a missing file is named", async () => {
  expect((await runCheck({ "a.md": NOTE }, "a.md", "b.md")).stderr).toContain("b.md could not be read");
});

test.each([[[]], [["a.md"]], [["-", "-"]], [["a.md", "--pairs", "a.md"]]])("%j is a usage error", async (args) => {
  expect((await runCheck({ "a.md": NOTE }, ...args)).code).toBe(2);
});
