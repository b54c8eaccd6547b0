import type { RunSummary } from "../../../core/runs/history/run-history.ts";

export const getNoteName = ({ notePath }: RunSummary): string =>
  notePath.slice(notePath.lastIndexOf("/") + 1).replace(/\.md$/, "");

export const getRunTitle = ({ skillName }: RunSummary): string => skillName ?? "Instruction";

export const formatRunTime = ({ startedAt }: RunSummary): string =>
  new Date(startedAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

export const getApplyStatus = ({ isRestored, appliedCount }: RunSummary): string =>
  isRestored ? "Restored" : appliedCount > 0 ? "Applied" : "Not applied";
