import type { VaultAnalysis } from "../../core/authoring/compile/analysis.ts";
import type { createAuthoredSkillLister, SupportingFileTexts } from "../../core/authoring/compile/authored-skills.ts";
import type { AuthoredNote } from "../../core/authoring/notes/note.ts";
import type { AuthoringService } from "../../core/authoring/service.ts";
import { getAuthoringDirectory, type AuthoringSettings } from "../../core/authoring/settings.ts";
import { createWarning } from "../../core/base/problem.ts";
import type { SkillSource } from "../../core/skills/catalog.ts";
import type { NodeHost } from "./host.ts";

export interface AuthoredSkillSource extends SkillSource {
  /**
   * Returns whether `manifestText` is from this vault's export, whose skills this source already lists from the notes.
   */
  readonly isOwnExport: (manifestText: string) => Promise<boolean>;
}

/**
 * Creates the source of authored skills for the picker and the command line. `loadDesktopHost` returns null on mobile.
 */
export function createAuthoredSkillSource(
  authoring: AuthoringService,
  getSettings: () => AuthoringSettings,
  loadDesktopHost: () => Promise<{ node: NodeHost; vaultPath: string } | null>,
): AuthoredSkillSource {
  const listers = new WeakMap<VaultAnalysis, ReturnType<typeof createAuthoredSkillLister>>();

  async function loadSupportingTexts(skill: AuthoredNote): Promise<SupportingFileTexts> {
    const root = getSettings().supportingRoot.trim();
    if (root === "") return { files: {}, unavailable: new Map() };
    const desktop = await loadDesktopHost();
    if (!desktop) {
      const problem = createWarning("desktop-only", "Supporting files are read only on a desktop.", skill.path);
      return { files: {}, unavailable: new Map([["", problem]]) };
    }
    return (await import("./supporting-files.ts")).readSupportingTexts(desktop.node, desktop.vaultPath, root, skill);
  }

  return {
    id: "authored",
    label: "Authored notes",
    async load() {
      const analysis = await authoring.analyzeNotes();
      if (!analysis.ok) return { skills: [], problems: [] };
      const listSkills =
        listers.get(analysis.value) ??
        (await import("../../core/authoring/compile/authored-skills.ts")).createAuthoredSkillLister(analysis.value);
      listers.set(analysis.value, listSkills);
      return listSkills(loadSupportingTexts);
    },
    async isOwnExport(manifestText) {
      const desktop = getAuthoringDirectory(getSettings()) === null ? null : await loadDesktopHost();
      return (
        !!desktop && (await import("./disk-exporter.ts")).isVaultExport(desktop.node, desktop.vaultPath, manifestText)
      );
    },
  };
}
