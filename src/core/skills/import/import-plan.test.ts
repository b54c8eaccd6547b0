import * as fc from "fast-check";
import { strToU8, zipSync } from "fflate";
import { posix, win32 } from "node:path";
import { planImport } from "./import-plan.ts";
import { ZIP_LIMITS } from "./zip.ts";

/** Deflate allocates its tables for each entry, which is slow for thousands of entries. */
const UNCOMPRESSED = { level: 0 };

const createZip = (files, options?) =>
  zipSync(
    Object.fromEntries(
      Object.entries(files).map(([name, file]) => [name, typeof file === "string" ? strToU8(file) : file]),
    ),
    options,
  );
const listPlannedPaths = ({ skills }) =>
  skills.flatMap(({ directoryName, files }) => files.map(({ path }) => `${directoryName}/${path}`));
const planZipImport = (files, name = "pack.zip") => planImport(name, createZip(files)).value;

/** Overwrites the 32-bit field at `offset` in the first central directory header. */
function overwriteHeaderField(archive, offset, value) {
  const copy = Buffer.from(archive);
  copy.writeUInt32LE(value, copy.indexOf("PK\x01\x02") + offset);
  return copy;
}

test.each([
  [
    { "tone/SKILL.md": "A", "tone/ref/a.md": "B", "tone/run.py": "C" },
    ["tone/ref/a.md", "tone/run.py", "tone/SKILL.md"],
  ],
  [{ "skill.md": "A", "a.md": "B" }, ["pack/a.md", "pack/SKILL.md"]],
  [
    {
      "repo-main/skills/a/SKILL.md": "A",
      "repo-main/skills/b/SKILL.md": "B",
      "repo-main/README.md": "C",
      "repo-main/SECURITY.md": "D",
    },
    ["a/SKILL.md", "b/SKILL.md"],
  ],
  [{ "a.md": "A", "b.md": "B", "README.md": "C" }, ["a/SKILL.md", "b/SKILL.md"]],
  [{ "pack/a.md": "A", "pack/ref/x.md": "B" }, ["a/ref/x.md", "a/SKILL.md"]],
  [{ "a/SKILL.md": "A", "b.md": "---\ndescription: B\n---\nB" }, ["a/SKILL.md", "b/SKILL.md"]],
  [{ "改写\\SKILL.md": "A", "__MACOSX/改写/._SKILL.md": "B", "改写/.DS_Store": "C" }, ["改写/SKILL.md"]],
  [
    { "a/SKILL.md": "---\nname: ../../Evil\n---\nA", "b/SKILL.md": "---\nname: evil\n---\nB" },
    ["evil/SKILL.md", "evil-2/SKILL.md"],
  ],
])("%j is written as %j", (files, expected) => expect(listPlannedPaths(planZipImport(files))).toEqual(expected));

test("a Markdown file gets its own directory", () => {
  expect(listPlannedPaths(planImport("House Style.md", strToU8("Be kind.")).value)).toEqual(["house-style/SKILL.md"]);
});

test("every entry that is refused or omitted is reported", () => {
  const plan = planZipImport({
    "a/SKILL.md": "A",
    "a/../../up.md": "x",
    "/etc/abs.md": "x",
    "C:\\win.md": "x",
    "a/link.md": [strToU8("/etc/passwd"), { os: 3, attrs: 0o120777 << 16 }],
    "a/skill.MD": "x",
    "a/con.md": "x",
    LICENSE: "x",
  });
  expect(listPlannedPaths(plan)).toEqual(["a/SKILL.md"]);
  expect(plan.problems.map(({ code, path }) => `${code} ${path}`)).toEqual([
    "outside a/../../up.md",
    "outside /etc/abs.md",
    "outside C:\\win.md",
    "outside a/link.md",
    "bad-name a/skill.MD",
    "bad-name a/con.md",
    "not-imported LICENSE",
  ]);
});

test("an archive that is too large, damaged or without a skill is refused with the cause", () => {
  const validArchive = createZip({ "a/SKILL.md": "word ".repeat(1000) });
  const oversizedArchive = createZip(
    Object.fromEntries(Array.from({ length: ZIP_LIMITS.entries + 1 }, (_, index) => [`f${index}/`, ""])),
    UNCOMPRESSED,
  );
  const cases = [
    [new Uint8Array(ZIP_LIMITS.archiveBytes + 1), /over 50 MB/],
    [oversizedArchive, /over 5000 entries/],
    [overwriteHeaderField(validArchive, 24, ZIP_LIMITS.unpackedBytes + 1), /unpacks to over 100 MB/],
    [overwriteHeaderField(validArchive, 24, 10), /damaged/],
    [overwriteHeaderField(validArchive, 16, 1), /damaged/],
    [overwriteHeaderField(validArchive, 8, 1), /password/],
    [validArchive.subarray(0, validArchive.length - 30), /damaged/],
    [new Uint8Array(), /not a zip/],
    [createZip({ "photo.png": "x" }), /holds no skill/],
  ];
  for (const [bytes, message] of cases) expect(planImport("x.skill", bytes).problem.message).toMatch(message);
});

test("for any entry names, each planned path is unique and inside its skill's directory", async () => {
  const part = fc.constantFrom(
    "..",
    ".",
    "",
    "a",
    "A",
    "é",
    "e\u0301",
    "C:",
    "~",
    ".. ",
    "nul",
    "x:y",
    "\0",
    "SKILL.md",
    "skill.md",
    "b.md",
    "B.MD",
  );
  const name = fc
    .tuple(fc.array(part, { minLength: 1, maxLength: 4 }), fc.constantFrom("/", "\\"))
    .map(([parts, separator]) => parts.join(separator));
  let plannedCount = 0;
  await fc.assert(
    fc.property(fc.array(name, { maxLength: 10 }), name, (names, title) => {
      const plan = planImport(
        "x.zip",
        createZip(
          Object.fromEntries(names.map((each) => [each, `---\nname: ${JSON.stringify(title)}\n---\nA`])),
          UNCOMPRESSED,
        ),
      );
      if (!plan.ok) return;
      for (const { directoryName, files } of plan.value.skills) {
        expect(directoryName).toMatch(/^[\p{L}\p{N}-]+$/u);
        for (const { path } of files) {
          expect(posix.resolve("/v", directoryName, path)).toBe(`/v/${directoryName}/${path}`);
          expect(win32.resolve("D:\\v", directoryName, path)).toBe(
            `D:\\v\\${directoryName}\\${path.replaceAll("/", "\\")}`,
          );
        }
      }
      const keys = listPlannedPaths(plan.value).map((path) => path.normalize().toLowerCase());
      expect(
        keys.filter((key, index) => keys.indexOf(key) !== index || keys.some((other) => other.startsWith(`${key}/`))),
      ).toEqual([]);
      plannedCount += keys.length;
    }),
    { seed: 11, numRuns: 1000 },
  );
  expect(plannedCount).toBeGreaterThan(200);
});

test("a corrupted byte never yields corrupted content", async () => {
  const text = "Keep it short. ".repeat(20);
  const validArchive = createZip({ "a/SKILL.md": text });
  await fc.assert(
    fc.property(fc.nat(validArchive.length - 1), fc.nat(255), (offset, byte) => {
      const plan = planImport("x.zip", validArchive.with(offset, byte));
      if (plan.ok) expect(Buffer.from(plan.value.skills[0].files[0].bytes).toString()).toBe(text);
      else expect(plan.problem.code).toMatch(/bad-archive|too-large|no-skill/);
    }),
    { seed: 12, numRuns: 1000 },
  );
});

test("the second of two skills with one name is renamed, and keeps its other fields", () => {
  const { skills } = planZipImport({
    "a/SKILL.md": "---\nname: Tone\n---\nA",
    "b/SKILL.md": "---\r\nname: tone\r\ndescription: Use: often\r\n---\r\nB",
  });
  expect(skills).toMatchObject([{ name: "Tone" }, { name: "tone-2", originalName: "tone", directoryName: "tone-2" }]);
  expect(Buffer.from(skills[1].files[0].bytes).toString()).toMatch(
    /^---\nname: tone-2\ndescription: .Use: often.\n---\nB/,
  );
});

test.each([
  ["holds only a path", strToU8("../../other/SKILL.md"), "it is a link"],
  ["is Latin-1", Buffer.from("Résumé", "latin1"), "not UTF-8"],
])("a skill file that %s is refused", (_, bytes, reason) =>
  expect(planImport("SKILL.md", bytes).problem.message).toContain(reason),
);
