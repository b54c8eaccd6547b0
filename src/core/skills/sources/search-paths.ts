import { tryFileOperation, type FileSystem } from "../../filesystem/file-system.ts";

/** A path at which a scan for skills starts. */
export interface SkillRoot {
  readonly path: string;
  /** The path that the interface and problems show. */
  readonly displayPath: string;
  /**
   * `skills` contains skill directories and single-file skills, `commands` contains single-file skills at any depth,
   * and `plugin` is a Claude Code plugin. `one` is one skill's directory or file.
   */
  readonly layout: "skills" | "commands" | "plugin" | "one";
  readonly plugin?: string;
  /** With the layout `one`: the skill's name if it declares none. Defaults to the name of its directory or file. */
  readonly fallbackName?: string;
  /** Claude Code's `enabledPlugins`, if that setting applies to the plugins at or under `path`. */
  readonly enabledPlugins?: ReadonlyMap<string, unknown>;
  /** Present if the plugin was installed from a marketplace. */
  readonly installation?: { readonly id: string; readonly marketplaceEntry: unknown };
  /** If true, a missing `path` is reported as a problem. */
  readonly isRequired?: boolean;
}

/** The base directories of the skill sources on this device. */
export interface SkillSearchPaths {
  readonly fileSystem: FileSystem;
  /** The vault's root in `fileSystem`, and the prefix of display paths under it. */
  readonly vault: { readonly path: string; readonly displayPath: string } | null;
  /** Null on mobile. */
  readonly home: {
    readonly path: string;
    readonly claude: string;
    readonly claudePlugins: string;
    readonly codex: string;
  } | null;
}

/** Returns the real paths of the vault root and the home directory. No skill directory may equal or contain one. */
export async function listProtectedPaths({ fileSystem, vault, home }: SkillSearchPaths): Promise<string[]> {
  const paths = [vault?.path, home?.path].filter((path) => path !== undefined);
  const realPaths = await Promise.all(paths.map((path) => tryFileOperation(fileSystem.realPath(path), path)));
  return realPaths.flatMap((each) => (each.ok ? [each.value] : []));
}
