import { listSourceProblems } from "../../core/generation/sources/load-sources.ts";
import { partitionOmittedFiles } from "../../core/generation/sources/omitted-files.ts";
import type { RunSession } from "../../core/runs/session.ts";
import { notifyProblems } from "../components/notices.ts";

/** Waits for the first request, which shows whether the model can read the files on demand. */
function reportOmittedFiles(session: RunSession): void {
  if (session.getState().attempts.length > 0) return;
  const unsubscribe = session.subscribe(() => {
    const { input, resolution, attempts } = session.getState();
    const request = attempts.find((attempt) => attempt.request)?.request;
    if (!resolution || !request) return;
    unsubscribe();
    notifyProblems(partitionOmittedFiles(resolution, request).problems, `${input.skill?.name}: not everything is sent`);
  });
}

/** Names each source and each file of the skill that is left out, once for the run and in every presenter. */
export function reportOmissions(session: RunSession): void {
  reportOmittedFiles(session);
  let { sources } = session.getState().input;
  const reportedMessages = new Set<string>();
  session.subscribe(() => {
    if (sources === session.getState().input.sources) return;
    sources = session.getState().input.sources;
    const problems = listSourceProblems(sources).filter(({ message }) => !reportedMessages.has(message));
    for (const { message } of problems) reportedMessages.add(message);
    notifyProblems(problems);
  });
}
