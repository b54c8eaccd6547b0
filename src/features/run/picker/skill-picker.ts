import { SuggestModal, type App } from "obsidian";
import { formatCount } from "../../../core/base/format.ts";
import type { SourceLink } from "../../../core/generation/sources/source-links.ts";
import type { Skill } from "../../../core/skills/skill.ts";
import { formatKeyBinding, updateText, type KeyBinding } from "../../components/controls.ts";
import { isGroupRow, renderPickerRow, type SkillPickerRow } from "./skill-rows.ts";
import type { SkillSearchMatch } from "./skill-search.ts";

export interface SkillChoice {
  readonly skill: Skill | null;
  readonly instruction: string;
  readonly sourceLinks: readonly SourceLink[];
  /** If true, the preview opens on the context view and no request is sent. */
  readonly previewContext: boolean;
}

export interface SkillPickerEvents {
  searchSkills(query: string): Promise<readonly SkillSearchMatch[]>;
  /** Called when the row of `skill` is highlighted, and again with `isConfirmed` when the instruction field gets the focus. */
  onHighlight(skill: Skill | null, isConfirmed: boolean): void;
  /** The sources that choosing `skill` sends. */
  getSourceLinks(skill: Skill | null): readonly SourceLink[];
  onChoose(choice: SkillChoice): void;
  onCancel(): void;
}

const MAX_ROWS = 100;
const PREVIEW_CONTEXT_KEY: KeyBinding = { modifiers: ["Mod"], key: "Enter" };
const NO_SKILL_KEY: KeyBinding = { modifiers: ["Shift"], key: "Enter" };
const INSTRUCTION_PLACEHOLDER = "Instruction (optional). [[ links a note";

export class SkillPicker extends SuggestModal<SkillPickerRow> {
  readonly instructionEl: HTMLInputElement;
  /** Contains `instructionEl`. Tab reaches the buttons that are appended to it. */
  readonly fieldEl: HTMLElement;
  private readonly overflowEl: HTMLElement;
  private readonly destinationEl: HTMLElement;
  private readonly warningEl: HTMLElement;
  private readonly skillsByElement = new WeakMap<Element, Skill>();
  private readonly highlightObserver = new MutationObserver(() => this.syncHighlight());
  private highlightedSkill: Skill | null | undefined;
  private noSkillFirst = false;
  private isGroupExpanded = false;
  private choice: SkillChoice | null = null;
  private readonly events: SkillPickerEvents;

  constructor(app: App, events: SkillPickerEvents) {
    super(app);
    this.events = events;
    this.limit = MAX_ROWS + 2;
    this.modalEl.addClass("skill-runner-picker");
    this.setPlaceholder("Find a skill, or say what to do…");
    this.setInstructions([
      { command: "↵", purpose: "run" },
      { command: "Tab", purpose: "instruction, scope, sources" },
      { command: formatKeyBinding(NO_SKILL_KEY), purpose: "no skill" },
      { command: formatKeyBinding(PREVIEW_CONTEXT_KEY), purpose: "see what is sent" },
    ]);
    this.fieldEl = createDiv({ cls: "skill-runner-picker-field" });
    this.instructionEl = this.fieldEl.createEl("input", {
      type: "text",
      placeholder: INSTRUCTION_PLACEHOLDER,
      attr: { dir: "auto" },
    });
    this.instructionEl.addEventListener("focus", () => events.onHighlight(this.highlightedSkill ?? null, true));
    const footer = createDiv({ cls: "skill-runner-picker-footer", attr: { role: "status" } });
    this.overflowEl = footer.createDiv();
    this.destinationEl = footer.createDiv();
    this.warningEl = footer.createDiv({ cls: "mod-warning" });
    this.resultContainerEl.before(this.fieldEl);
    this.resultContainerEl.after(footer);

    const registerKey = ({ modifiers, key }: KeyBinding, handler: (event: KeyboardEvent) => void) =>
      this.scope.register(modifiers, key, (event) => event.isComposing || (handler(event), false));
    registerKey(PREVIEW_CONTEXT_KEY, (event) => this.selectActiveSuggestion(event));
    registerKey(NO_SKILL_KEY, (event) => this.selectSuggestion(null, event));
    registerKey({ modifiers: [], key: "Tab" }, () => this.moveFocus(1));
    registerKey({ modifiers: ["Shift"], key: "Tab" }, () => this.moveFocus(-1));
    // SuggestModal has no public highlight event, so the `is-selected` class of the rows is observed.
    this.highlightObserver.observe(this.resultContainerEl, {
      subtree: true,
      childList: true,
      attributeFilter: ["class"],
    });
  }

  showDestination(text: string): void {
    this.destinationEl.setText(text);
  }

  showWarning(text: string): void {
    this.warningEl.setText(text);
  }

  refreshSuggestions(): void {
    this.inputEl.dispatchEvent(new Event("input"));
  }

  /** Whether the query is empty and the first row is highlighted. */
  isUntouched(): boolean {
    return this.inputEl.value === "" && this.resultContainerEl.querySelector(".is-selected:first-child") !== null;
  }

  async getSuggestions(query: string): Promise<SkillPickerRow[]> {
    const matches = await this.events.searchSkills(query);
    const foldedMatches = query.trim() === "" ? matches.filter(({ isFolded }) => isFolded) : [];
    const isExpanded = this.isGroupExpanded && foldedMatches.length > 0;
    const listedMatches = isExpanded ? foldedMatches : matches.slice(0, matches.length - foldedMatches.length);
    const unlistedCount = listedMatches.length - MAX_ROWS;
    updateText(
      this.overflowEl,
      unlistedCount > 0 ? `Search to reach ${formatCount(unlistedCount, "more skill")}.` : "",
    );
    const skillRows = listedMatches.slice(0, MAX_ROWS);
    const groupRows = foldedMatches.length > 0 ? [{ skillCount: foldedMatches.length, isExpanded }] : [];
    if (isExpanded) return [...groupRows, ...skillRows];
    return this.noSkillFirst && query === "" ? [null, ...skillRows, ...groupRows] : [...skillRows, ...groupRows, null];
  }

  renderSuggestion(row: SkillPickerRow, el: HTMLElement): void {
    if (row && !isGroupRow(row)) this.skillsByElement.set(el, row.skill);
    renderPickerRow(el, row, this.inputEl.value.trim());
  }

  override selectSuggestion(row: SkillPickerRow, event: MouseEvent | KeyboardEvent): void {
    // The modal's scope takes Enter, also from a focused button.
    const focusedButton = this.modalEl.querySelector<HTMLElement>("button:focus");
    if (focusedButton && event.type === "keydown" && !event.ctrlKey && !event.metaKey && !event.shiftKey)
      return focusedButton.click();
    if (isGroupRow(row)) {
      this.isGroupExpanded = !row.isExpanded;
      return this.refreshSuggestions();
    }
    // Read first: the lines below add words of a skill's description to the field, which the user did not type.
    const sourceLinks = this.events.getSourceLinks(row?.skill ?? null);
    const query = this.inputEl.value.trim();
    const instruction = this.instructionEl.value.trim();
    this.instructionEl.value = [row ? row.instruction : query, instruction].filter(Boolean).join(". ");
    // `query` may be a mistyped skill name, so it moves to the instruction field for confirmation instead of being sent.
    if (!row && (query ? !event.shiftKey : !instruction)) {
      this.noSkillFirst = true;
      this.isGroupExpanded = false;
      this.inputEl.value = "";
      this.refreshSuggestions();
      this.instructionEl.focus();
      return;
    }
    const previewContext = event.ctrlKey || event.metaKey;
    this.choice = { skill: row?.skill ?? null, instruction: this.instructionEl.value, sourceLinks, previewContext };
    super.selectSuggestion(row, event);
  }

  onChooseSuggestion(): void {
    if (this.choice) this.events.onChoose(this.choice);
  }

  override onClose(): void {
    super.onClose();
    this.highlightObserver.disconnect();
    if (!this.choice) this.events.onCancel();
  }

  private moveFocus(step: 1 | -1): void {
    const controls = [this.inputEl, ...this.fieldEl.findAll("input, button")];
    const index = controls.findIndex((control) => control === control.doc.activeElement);
    controls.at((index + step) % controls.length)?.focus();
  }

  private syncHighlight(): void {
    const el = this.resultContainerEl.querySelector(".is-selected");
    const skill = (el && this.skillsByElement.get(el)) ?? null;
    if (skill === this.highlightedSkill) return;
    this.highlightedSkill = skill;
    const defaultPlaceholder = skill ? INSTRUCTION_PLACEHOLDER : "Instruction";
    this.instructionEl.placeholder = skill?.argumentHint ? `Instruction: ${skill.argumentHint}` : defaultPlaceholder;
    this.events.onHighlight(skill, false);
  }
}
