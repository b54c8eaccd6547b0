import type { SkillOverview } from "../../core/skills/overview.ts";
import { renderSkillProblems } from "./problem-list.ts";
import { renderSkillRow, type ConnectionChoices, type SkillRowActions } from "./skill-row.ts";

export interface SkillsPanelActions extends SkillRowActions {
  search(query: string): void;
  create(): void;
  import(): void;
  refresh(): void;
  removeCommand(skillName: string): void;
}

const PAGE_SIZE = 100;

/** Mounts the content of the Skills view, and returns the function that renders an overview in it. */
export function mountSkillsPanel(parent: HTMLElement, actions: SkillsPanelActions) {
  parent.empty();
  parent.addClass("skill-runner-skills");
  const search = parent.createEl("input", {
    type: "search",
    placeholder: "Search skills",
    attr: { "aria-label": "Search skills" },
  });
  search.addEventListener("input", () => actions.search(search.value));
  const buttons = parent.createDiv("skill-runner-skills-buttons");
  buttons.createEl("button", { text: "New skill" }).addEventListener("click", () => actions.create());
  buttons.createEl("button", { text: "Import" }).addEventListener("click", () => actions.import());
  buttons.createEl("button", { text: "Refresh" }).addEventListener("click", () => actions.refresh());
  const count = parent.createDiv({
    cls: "skill-runner-skills-count",
    text: "Looking for skills…",
    attr: { role: "status" },
  });
  const list = parent.createDiv();
  const expandedPaths = new Set<string>();

  return function renderPanel(
    { rows, problems, orphanedCommands }: SkillOverview,
    connections: ConnectionChoices,
  ): void {
    list.empty();
    count.setText(rows.length === 1 ? "1 skill" : `${rows.length.toLocaleString()} skills`);
    renderSkillProblems(list, problems, "Problems");
    for (const name of orphanedCommands) {
      const row = list.createDiv("skill-runner-skill-problems").createDiv();
      row.createDiv({
        cls: "skill-runner-skill-problem is-warning",
        text: `"Run ${name}" is a command, but no skill on this device has that name.`,
      });
      row
        .createDiv("skill-runner-skills-buttons")
        .createEl("button", { text: "Remove command", attr: { "aria-label": `Remove command "Run ${name}"` } })
        .addEventListener("click", () => {
          actions.removeCommand(name);
          search.focus();
        });
    }
    const renderPage = (from: number) => {
      for (const row of rows.slice(from, from + PAGE_SIZE)) {
        const details = renderSkillRow(list, row, connections, actions);
        const { path } = row.skill;
        details.open = expandedPaths.has(path);
        details.addEventListener("toggle", () => (details.open ? expandedPaths.add(path) : expandedPaths.delete(path)));
      }
      if (from + PAGE_SIZE >= rows.length) return;
      const moreButton = list.createEl("button", { text: "Show more" });
      moreButton.addEventListener("click", () => {
        moreButton.remove();
        renderPage(from + PAGE_SIZE);
        list.querySelectorAll<HTMLElement>(".skill-runner-skill > summary")[from + PAGE_SIZE]?.focus();
      });
    };
    renderPage(0);
  };
}
