import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

/**
 * Maps a path to file content or to a symbolic link's target. A target that starts with "/" is relative to the root.
 */
export type FileTreeFixture = Record<string, string | Uint8Array | { link: string }>;

const temporaryRoots: string[] = [];

/** Sets each mtime to the past, so that the skill file cache accepts the file. */
export function writeFileTree(root: string, tree: FileTreeFixture): void {
  for (const [name, content] of Object.entries(tree)) {
    const path = join(root, name);
    mkdirSync(dirname(path), { recursive: true });
    if (typeof content === "object" && "link" in content) {
      symlinkSync(content.link.startsWith("/") ? root + content.link : content.link, path);
    } else {
      writeFileSync(path, content);
      utimesSync(path, 1e9, 1e9);
    }
  }
}

/** Creates a temporary directory that is removed after the test, and returns its real path. */
export function createFileTree(tree: FileTreeFixture): string {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "skill-runner-tree-")));
  temporaryRoots.push(root);
  writeFileTree(root, tree);
  return root;
}

afterEach(() => temporaryRoots.splice(0).forEach((root) => rmSync(root, { recursive: true })));

export const renderSkillText = (name: string, body = "Do it.") =>
  `---\nname: ${name}\ndescription: About ${name}.\n---\n${body}\n`;
