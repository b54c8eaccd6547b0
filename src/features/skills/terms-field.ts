import { parseTermList } from "../../core/skills/protected-terms.ts";

/** Edits the protected terms of one skill. */
export function renderTermsField(
  parent: HTMLElement,
  terms: readonly string[],
  onChange: (terms: string[]) => void,
): void {
  const label = parent.createEl("label", { cls: "skill-runner-skill-field", text: "Protected terms" });
  const textArea = label.createEl("textarea", {
    placeholder: "One on each line",
    attr: { dir: "auto", rows: "3", spellcheck: "false" },
  });
  textArea.value = terms.join("\n");
  textArea.addEventListener("input", () => onChange(parseTermList(textArea.value)));
}
