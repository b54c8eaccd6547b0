import { createMemoryFileSystem } from "../../filesystem/memory-file-system.ts";
import type { SkillSource } from "../catalog.ts";
import { SOURCE_LABELS } from "../source-labels.ts";
import { createSkillScanner } from "./scanner.ts";

const SOURCE_ID = "built-in";

/** `files` maps the paths under `skills/` to their contents. The entry points import it from the bundle. */
export function createBuiltInSource(files: Readonly<Record<string, string>>): SkillSource {
  const scanRoots = createSkillScanner(createMemoryFileSystem(SOURCE_ID, files), SOURCE_ID);
  return {
    id: SOURCE_ID,
    label: SOURCE_LABELS[SOURCE_ID],
    load: () => scanRoots([{ path: SOURCE_ID, displayPath: SOURCE_ID, layout: "skills" }], []),
  };
}
