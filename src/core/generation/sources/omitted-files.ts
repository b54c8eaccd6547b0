import type { Problem } from "../../base/problem.ts";
import type { ChatRequest } from "../../providers/types.ts";
import type { ReferenceResolution } from "../../skills/references/resolver.ts";

/**
 * Separates the skill's files that the model can read on demand in `request` from the warnings and errors about those
 * that it cannot get. `request` is null if none was sent.
 */
export function partitionOmittedFiles(
  { omitted, problems }: ReferenceResolution,
  request: ChatRequest | null,
): { onDemandCount: number; problems: Problem[] } {
  const onDemandFiles = request?.tools?.length ? omitted.filter(({ reason }) => reason !== "unticked") : [];
  // The problem of a directory or a pattern that is over the budget has that as its path, and its files are "offered".
  const isReadable = ({ code, path }: Problem) =>
    onDemandFiles.some((file) => file.path === path || (code === "over-budget" && file.reason === "offered"));
  return {
    onDemandCount: onDemandFiles.length,
    problems: problems.filter((problem) => problem.severity !== "info" && !isReadable(problem)),
  };
}
