import { expandHomePath } from "./paths.ts";

test.each([
  ["~", "/home/me", "/home/me"],
  ["~/skills/a", "/home/me", "/home/me/skills/a"],
  ["~\\skills", "C:/Users/me", "C:/Users/me/skills"],
  ["~/skills", "/", "/skills"],
  ["~/skills", "/home/$&", "/home/$&/skills"],
])("expandHomePath expands %j under the home directory %j", (path, homeDirectory, expected) => {
  expect(expandHomePath(path, homeDirectory)).toBe(expected);
});

test.each(["", "~other/skills", "skills/~/a", "/~"])("expandHomePath returns %j unchanged", (path) => {
  expect(expandHomePath(path, "/home/me")).toBe(path);
});
