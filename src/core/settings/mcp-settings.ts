import * as z from "zod/mini";

/** The token is not a setting, because settings are synced between devices and committed to repositories. */
export const mcpSettingsSchema = z.object({
  enabled: z._default(z.boolean(), false),
  port: z._default(z.number(), 27460),
  allowWrites: z._default(z.boolean(), false),
});

export type McpSettings = Readonly<z.infer<typeof mcpSettingsSchema>>;
