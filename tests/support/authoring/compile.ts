import { analyzeVault } from "../../../src/core/authoring/compile/analysis.ts";
import { emitPluginFiles } from "../../../src/core/authoring/compile/emit.ts";
import { createLinkResolver } from "../../../src/core/authoring/notes/links.ts";
import { createVaultNote } from "../../../src/core/authoring/notes/vault.ts";
import { authoringSettingsSchema, type AuthoringSettings } from "../../../src/core/authoring/settings.ts";
import { createSuccess } from "../../../src/core/base/problem.ts";
import { formatProblemCodes, parseFrontMatterYaml } from "./workspace.ts";

/** Compiles notes that are held in memory. */
export async function compileNotes(notes: Record<string, string>, overrides: Partial<AuthoringSettings> = {}) {
  const settings = authoringSettingsSchema.parse(overrides);
  const paths = Object.keys(notes);
  const readNote = async (path: string) => createSuccess(createVaultNote(notes[path]));
  const vault = { paths, getCachedFrontMatter: () => null, readNote, resolveLink: createLinkResolver(paths) };
  const analysis = await analyzeVault(vault, { directory: settings.folder, sourceDirectories: ["_skills"] }, settings);
  const files = Object.fromEntries(emitPluginFiles(analysis.tree, settings).map(({ path, text }) => [path, text]));
  return {
    ...analysis,
    analysis,
    files,
    codes: formatProblemCodes(analysis),
    getFrontMatter: (path: string) => parseFrontMatterYaml(files[path]),
  };
}
