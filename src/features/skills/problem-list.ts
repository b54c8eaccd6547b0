import { formatProblem, type Problem } from "../../core/base/problem.ts";

export function renderSkillProblem(parent: HTMLElement, problem: Problem, text = formatProblem(problem)): void {
  parent.createDiv({ cls: ["skill-runner-skill-problem", `is-${problem.severity}`], text });
}

/** Renders a collapsible section, expanded if it has a warning or an error. Renders nothing if `problems` is empty. */
export function renderSkillProblems(parent: HTMLElement, problems: readonly Problem[], title: string): void {
  if (problems.length === 0) return;
  const section = parent.createEl("details", { cls: "skill-runner-skill-problems" });
  const warningsAndErrors = problems.filter(({ severity }) => severity !== "info");
  section.open = warningsAndErrors.length > 0;
  section.createEl("summary", { text: `${title} (${problems.length})` });
  const lines = section.createDiv();
  for (const problem of [...warningsAndErrors, ...problems.filter(({ severity }) => severity === "info")]) {
    renderSkillProblem(lines, problem);
  }
}
