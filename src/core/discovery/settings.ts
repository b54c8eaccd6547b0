import * as z from "zod/mini";
import { createFailure, createSuccess, type Result } from "../base/problem.ts";

const idListSchema = z._default(z.array(z.string()), []);

export const discoverySettingsSchema = z.object({
  /** While null, no file is written, and the first use of either discovery command sets it to true. */
  enabled: z._default(z.nullable(z.boolean()), null),
  /** The vault-relative directory of the inventory and the plugin skills. */
  folder: z._default(z.string(), ".obsidian-agent"),
  /** Ids of the plugins that are hidden from models and whose commands no card runs. */
  switchedOff: idListSchema,
  /** Command ids for which the user overrides the UI-only classification. */
  usableCommands: idListSchema,
  unusableCommands: idListSchema,
});

export type DiscoverySettings = Readonly<z.infer<typeof discoverySettingsSchema>>;

/** Normalizes the `folder` setting to a vault-relative path. Fails with "bad-folder" unless it is inside the vault. */
export function parseDiscoveryDirectory({ folder: directory }: Pick<DiscoverySettings, "folder">): Result<string> {
  const segments = directory.split(/[\\/]/).map((segment) => segment.trim());
  const names = segments.filter((segment) => segment !== "" && segment !== ".");
  if (names.length === 0 || segments[0] === "" || names.some((name) => /^~|^\.+$|[:*?"<>|\p{Cc}]/u.test(name))) {
    return createFailure(
      "bad-folder",
      `“${directory}” is not a folder inside the vault. Give one such as .obsidian-agent.`,
    );
  }
  return createSuccess(names.join("/"));
}
