import { Platform, type App } from "obsidian";
import type { EditorPassageRange } from "../../../hosts/obsidian/editor/tracked-passage.ts";
import { SkillPicker, type SkillPickerEvents } from "../picker/skill-picker.ts";
import { isGroupRow, type SkillPickerRow } from "../picker/skill-rows.ts";

const SKILL_QUERY = /^\s*\/(\S*)\s*(.*)$/;
const MARGIN_PX = 8;
const MAX_WIDTH_PX = 480;
/** With the list of skills open. */
const MAX_HEIGHT_PX = 340;

/** The picker as one field at the selection: an instruction, or `/` and a skill's name followed by an instruction. */
export class CompactPrompt extends SkillPicker {
  private readonly passageRange: EditorPassageRange | null;

  constructor(app: App, events: SkillPickerEvents, passageRange: EditorPassageRange | null) {
    super(app, events);
    this.passageRange = passageRange;
    this.containerEl.addClass("skill-runner-compact-prompt");
    this.setPlaceholder("Say what to do, / for a skill, [[ for a source");
    this.inputEl.setAttr("aria-label", "Instruction. Type / for a skill, or [[ for a source");
    this.instructionEl.detach();
  }

  override onOpen(): void {
    void super.onOpen();
    this.moveToPassage();
  }

  override async getSuggestions(query: string): Promise<SkillPickerRow[]> {
    const skillQuery = SKILL_QUERY.exec(query)?.[1];
    this.containerEl.toggleClass("has-skill-list", skillQuery !== undefined);
    return skillQuery === undefined ? [null] : (await super.getSuggestions(skillQuery)).filter((row) => row !== null);
  }

  override selectSuggestion(row: SkillPickerRow, event: MouseEvent | KeyboardEvent): void {
    const isButtonPress = event.type === "keydown" && this.modalEl.querySelector("button:focus") !== null;
    if (!isGroupRow(row) && !isButtonPress) {
      const query = this.inputEl.value;
      // The list is updated asynchronously, so `row` may still be that of an instruction.
      if (query.trim() === "" || (!row && !event.shiftKey && SKILL_QUERY.test(query))) return;
      this.instructionEl.value = row ? (SKILL_QUERY.exec(query)?.[2] ?? "") : query;
      this.inputEl.value = "";
    }
    super.selectSuggestion(row, event);
  }

  /** Below the passage if the prompt fits there, else above it, else over its start. */
  private moveToPassage(): void {
    if (!this.passageRange) return;
    const { view, from, to } = this.passageRange;
    const { innerWidth, innerHeight } = view.dom.win;
    // The keyboard of a phone opens later, and covers about half of the screen.
    const maxBottom = (Platform.isPhone ? innerHeight / 2 : innerHeight) - MARGIN_PX;
    const [start, end] = [view.coordsAtPos(from), view.coordsAtPos(to, -1)];
    const width = Math.min(MAX_WIDTH_PX, innerWidth - 2 * MARGIN_PX);
    const left = Math.min(start?.left ?? view.contentDOM.getBoundingClientRect().left, innerWidth - width - MARGIN_PX);
    const top = Math.max(MARGIN_PX, Math.min((end?.bottom ?? Infinity) + MARGIN_PX, maxBottom - MAX_HEIGHT_PX / 2));
    const fitsBelow = end !== null && end.bottom + MARGIN_PX + MAX_HEIGHT_PX <= maxBottom;
    const bottom = Math.min((start?.top ?? 0) - MARGIN_PX, maxBottom);
    const isAbove = !fitsBelow && bottom >= MAX_HEIGHT_PX;
    this.modalEl.setCssStyles({
      left: `${Math.max(MARGIN_PX, left)}px`,
      width: `${width}px`,
      top: isAbove ? "auto" : `${top}px`,
      bottom: isAbove ? `${innerHeight - bottom}px` : "auto",
      maxHeight: `${Math.min(MAX_HEIGHT_PX, isAbove ? bottom : maxBottom - top)}px`,
    });
  }
}
