import * as fc from "fast-check";
import { parseYamlDocument, readStringFields } from "./yaml.ts";

test("reads plain and quoted strings", () => {
  expect(readStringFields(`\nname: a-b\r\ndescription: "Use: it # now"\nlicense: Ça va, C#.  \n`)).toEqual({
    name: "a-b",
    description: "Use: it # now",
    license: "Ça va, C#.",
  });
});

test("every map that readStringFields accepts has the parser's values", async () => {
  const piece = fc.constantFrom(
    ...`ab é日😀:#"'\\-,[]{}&*!|>%@\`~.1\t\r\u00A0\u0085\uFEFF`,
    "true",
    "Null",
    ": ",
    " #",
    "no",
  );
  const text = fc.array(piece, { maxLength: 4 }).map((pieces) => pieces.join(""));
  const value = fc.oneof(
    text,
    text.map((each) => `a${each}`),
    text.map((each) => `"${each}"`),
    text.map((each) => `'${each}'`),
  );
  const key = fc.constantFrom("a", "B-c", "d_1", "True", "constructor", " e");
  const line = fc.tuple(key, fc.constantFrom(": ", ":  ", ":"), value, fc.constantFrom("\n", "\r\n", " \n\n"));
  let acceptedCount = 0;
  await fc.assert(
    fc.property(fc.array(line, { minLength: 1, maxLength: 2 }), (lines) => {
      const yaml = lines.flat().join("");
      const fields = readStringFields(yaml);
      if (!fields) return;
      acceptedCount++;
      const document = parseYamlDocument(yaml);
      expect([...document.errors, ...document.warnings]).toEqual([]);
      expect(fields).toEqual(document.toJS());
    }),
    { seed: 1, numRuns: 5000 },
  );
  expect(acceptedCount).toBeGreaterThan(500);
});
