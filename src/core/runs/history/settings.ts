import * as z from "zod/mini";

export const historySettingsSchema = z.object({
  enabled: z._default(z.boolean(), true),
  /** A run is deleted this many days after its last change. */
  retentionDays: z._default(z.number().check(z.positive()), 30),
  /** Above this total size the oldest runs are deleted. */
  maxMegabytes: z._default(z.number().check(z.positive()), 50),
});

export type HistorySettings = Readonly<z.infer<typeof historySettingsSchema>>;
