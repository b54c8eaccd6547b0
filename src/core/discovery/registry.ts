export interface RegisteredPlugin {
  readonly id: string;
  readonly name: string;
  readonly type: "core" | "community";
  readonly enabled: boolean;
  readonly version: string;
  readonly description: string;
  /** Whether the plugin has a settings tab. It does not indicate that the plugin is configured. */
  readonly hasSettings?: boolean;
}

export interface RegisteredCommand {
  readonly id: string;
  /** The command palette's label, usually prefixed with the plugin name. */
  readonly name: string;
}

/** A snapshot of Obsidian's plugins and commands. Every string comes from a plugin author and is untrusted. */
export interface PluginRegistry {
  readonly plugins: readonly RegisteredPlugin[];
  readonly commands: readonly RegisteredCommand[];
}
