import { debounce, ItemView, setIcon, type WorkspaceLeaf } from "obsidian";
import type { VaultAnalysis } from "../../core/authoring/compile/analysis.ts";
import { listTreeNotes, type AgentNode } from "../../core/authoring/compile/tree.ts";
import type { NoteKind } from "../../core/authoring/notes/convention.ts";
import type { AuthoredNote } from "../../core/authoring/notes/note.ts";
import { formatNoteCounts, formatProblemSummary } from "../../core/authoring/report.ts";
import { appendToGroup } from "../../core/base/collections.ts";
import type { Problem, Result } from "../../core/base/problem.ts";
import {
  collectNotePaths,
  renderNoteLink,
  renderNoteProblem,
  renderNoteProblems,
  type OpenNote,
} from "./note-problems.ts";

export const AGENT_TREE_VIEW_TYPE = "skill-runner-agent-tree";

const RENDER_DEBOUNCE_MS = 200;
const KIND_ICONS: Readonly<Record<NoteKind, string>> = {
  agent: "bot",
  skill: "sparkles",
  policy: "shield",
  command: "terminal",
};

interface AgentTreeActions {
  analyzeNotes(): Promise<Result<VaultAnalysis>>;
  /** Subscribe functions of the event sources that can change the tree. */
  readonly subscriptions: readonly ((listener: () => void) => () => void)[];
  readonly openNote: OpenNote;
  /** Null on mobile, where export is unavailable. */
  readonly showExportPlan: (() => void) | null;
}

const getNoteBadge = ({ path, root, crosscutting, slot, hard }: AuthoredNote): string =>
  path === ""
    ? "stand-in root"
    : root
      ? "root"
      : crosscutting
        ? `cross-cutting${slot && `: ${slot}`}`
        : hard
          ? "hard"
          : "";

/** Shows the agents with their policies and skills, and each problem below its note. */
export class AgentTreeView extends ItemView {
  private readonly foldedPaths = new Set<string>();
  private renderedFingerprint = "";
  private refreshCount = 0;
  private readonly actions: AgentTreeActions;

  constructor(leaf: WorkspaceLeaf, actions: AgentTreeActions) {
    super(leaf);
    this.actions = actions;
  }

  getViewType(): string {
    return AGENT_TREE_VIEW_TYPE;
  }

  getDisplayText(): string {
    return "Agent tree";
  }

  override getIcon(): string {
    return "network";
  }

  protected override onOpen(): Promise<void> {
    this.contentEl.addClass("skill-runner-tree");
    const scheduleRefresh = debounce(() => void this.refreshTree(), RENDER_DEBOUNCE_MS);
    for (const subscribe of this.actions.subscriptions) this.register(subscribe(scheduleRefresh));
    this.register(() => scheduleRefresh.cancel());
    // Awaiting would deadlock: the analysis waits for the layout, and the layout waits for `onOpen`.
    void this.refreshTree();
    return Promise.resolve();
  }

  private async refreshTree(): Promise<void> {
    const refreshIndex = ++this.refreshCount;
    const analysis = await this.actions.analyzeNotes();
    // The fingerprint omits `body`, so typing in a note causes no render and keeps the scroll position.
    const fingerprint = JSON.stringify(
      analysis.ok ? [analysis.value.notes.map((note) => ({ ...note, body: "" })), analysis.value.problems] : analysis,
    );
    if (refreshIndex !== this.refreshCount || fingerprint === this.renderedFingerprint) return;
    this.renderedFingerprint = fingerprint;
    const { scrollTop } = this.contentEl;
    this.contentEl.empty();
    if (analysis.ok) this.renderTree(analysis.value);
    else this.contentEl.createEl("p", { text: analysis.problem.message });
    this.contentEl.scrollTop = scrollTop;
  }

  private renderTree({ tree, notes, counts, problems }: VaultAnalysis): void {
    const { contentEl, foldedPaths } = this;
    const { openNote } = this.actions;
    const problemsByPath = new Map<string | undefined, Problem[]>();
    for (const problem of problems) appendToGroup(problemsByPath, problem.path, problem);

    function renderNote(list: HTMLElement, note: AuthoredNote): HTMLElement {
      const item = list.createEl("li", { attr: { "data-kind": note.kind, "data-name": note.name } });
      const row = item.createDiv("skill-runner-tree-row");
      setIcon(row.createSpan({ attr: { role: "img", "aria-label": note.kind } }), KIND_ICONS[note.kind]);
      if (note.path) renderNoteLink(row, note.label, note.path, openNote).title = note.path;
      else row.createSpan({ text: note.label });
      if (getNoteBadge(note)) row.createSpan({ cls: "skill-runner-tree-remark", text: getNoteBadge(note) });
      for (const problem of problemsByPath.get(note.path) ?? []) renderNoteProblem(item, problem);
      return item;
    }

    function renderAgent(list: HTMLElement, { note, policies, skills, children }: AgentNode): void {
      const item = renderNote(list, note);
      if (policies.length + skills.length + children.length === 0) return;
      const toggle = item.createEl("button", {
        cls: "skill-runner-tree-fold",
        prepend: true,
        attr: { "aria-label": `Fold ${note.label}` },
      });
      setIcon(toggle, "chevron-down");
      const updateToggle = () => toggle.setAttr("aria-expanded", String(!foldedPaths.has(note.path)));
      toggle.addEventListener("click", () => {
        if (!foldedPaths.delete(note.path)) foldedPaths.add(note.path);
        updateToggle();
      });
      updateToggle();
      const childList = item.createEl("ul");
      for (const member of [...policies, ...skills]) renderNote(childList, member);
      for (const child of children) renderAgent(childList, child);
    }

    function renderGroup(title: string, members: readonly AuthoredNote[]): void {
      if (members.length === 0) return;
      contentEl.createEl("h6", { text: title });
      const list = contentEl.createEl("ul");
      for (const note of members) renderNote(list, note);
    }

    const header = contentEl.createDiv("skill-runner-tree-head");
    header.createDiv({
      text: `${formatNoteCounts(counts)}. ${formatProblemSummary(problems)}`,
      attr: { "aria-live": "polite" },
    });
    if (this.actions.showExportPlan)
      header.createEl("button", { text: "Export" }).addEventListener("click", this.actions.showExportPlan);

    const markedPaths = new Set<string | undefined>(notes.map(({ path }) => path));
    const notesInTree = new Set(listTreeNotes(tree));
    renderNoteProblems(
      contentEl,
      problems.filter(({ path }) => !markedPaths.has(path)),
      collectNotePaths(problems, []),
      openNote,
    );
    if (notes.length === 0)
      contentEl.createEl("p", { text: "No note is marked yet. Open one, and mark it from the command palette." });
    else renderAgent(contentEl.createEl("ul"), tree.root);
    renderGroup("Commands", tree.commands);
    renderGroup(
      "Left out",
      notes.filter((note) => !notesInTree.has(note)),
    );
  }
}
