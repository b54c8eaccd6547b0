import * as z from "zod/mini";
import { authoringSettingsSchema } from "../authoring/settings.ts";
import { discoverySettingsSchema } from "../discovery/settings.ts";
import { connectionSchema } from "../providers/connection.ts";
import { createDefaultConnection, DEFAULT_PROVIDER_KIND } from "../providers/descriptors/registry.ts";
import { historySettingsSchema } from "../runs/history/settings.ts";
import { MEANING_CHECK_MODES } from "../runs/meaning/status.ts";
import { skillSettingsSchema } from "../skills/settings.ts";
import { mcpSettingsSchema } from "./mcp-settings.ts";

/** Increment it when a release adds a field: an older device on a synced vault would otherwise save without that field. */
export const SETTINGS_VERSION = 2;

export const settingsSchema = z.object({
  /** Version 2 only adds fields that have defaults, so parsing a file of version 1 migrates it. */
  version: z.pipe(
    z.literal([1, SETTINGS_VERSION]),
    z.transform(() => SETTINGS_VERSION),
  ),
  connections: z._default(z.array(connectionSchema), () => [createDefaultConnection(DEFAULT_PROVIDER_KIND)]),
  /** The id of the connection that a skill uses unless it has its own. */
  connection: z._default(z.string(), DEFAULT_PROVIDER_KIND),
  noteContext: z._default(z.enum(["none", "section", "note"]), "none"),
  warmUp: z._default(z.boolean(), true),
  prepareNext: z._default(z.boolean(), true),
  meaningCheck: z._default(z.enum(MEANING_CHECK_MODES), "local"),
  reviewInNote: z._default(z.boolean(), false),
  filesOnDemand: z._default(z.boolean(), true),
  skills: z.prefault(skillSettingsSchema, {}),
  history: z.prefault(historySettingsSchema, {}),
  authoring: z.prefault(authoringSettingsSchema, {}),
  discovery: z.prefault(discoverySettingsSchema, {}),
  mcp: z.prefault(mcpSettingsSchema, {}),
});

export type Settings = Readonly<z.infer<typeof settingsSchema>>;
