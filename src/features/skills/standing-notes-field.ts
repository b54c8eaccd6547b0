import type { App } from "obsidian";
import { removeMarkdownExtension } from "../../core/base/paths.ts";
import { loadSources } from "../../core/generation/sources/load-sources.ts";
import { deduplicateLinks, getSourceKey, parseTypedLinks } from "../../core/generation/sources/source-links.ts";
import { createSourceReader } from "../../hosts/obsidian/source-reader.ts";
import { attachLinkCompletion } from "../components/sources/link-completion.ts";
import { renderSourceChips } from "../components/sources/source-chips.ts";

/** Edits the notes that every run of a skill sends. A link is stored by its full path, so that it names one note. */
export function renderStandingNotesField(
  parent: HTMLElement,
  app: App,
  { links: storedLinks, budget }: { links: readonly string[]; budget: number },
  onChange: (links: string[]) => void,
): void {
  const reader = createSourceReader(app, () => "");
  const label = parent.createEl("label", { cls: "skill-runner-skill-field", text: "Standing notes" });
  const input = label.createEl("input", { type: "text", placeholder: "[[Style guide]]", attr: { dir: "auto" } });
  const chipsEl = parent.createDiv({
    cls: "skill-runner-sources",
    attr: { role: "group", "aria-label": "Attached notes" },
  });
  const toStandingLinks = (texts: readonly string[]) =>
    deduplicateLinks(texts.map((link) => ({ link, origin: "standing" })));
  let links = toStandingLinks(storedLinks);

  async function renderChips(): Promise<void> {
    const renderedLinks = links;
    const sources = await loadSources(links, { reader, budget });
    if (renderedLinks !== links) return;
    const chips = sources.map((source) => ({ source, isIncluded: true }));
    renderSourceChips(chipsEl, chips, ({ source }) => {
      if (chipsEl.contains(chipsEl.doc.activeElement)) input.focus();
      storeLinks(links.flatMap((each) => (getSourceKey(each) === getSourceKey(source) ? [] : each.link)));
    });
  }

  function storeLinks(texts: readonly string[]): void {
    links = toStandingLinks(texts);
    onChange(links.map(({ link }) => link));
    void renderChips();
  }

  const toFullLink = (link: string) =>
    link.replace(/^[^#]+/, (target) => removeMarkdownExtension(reader.resolveLink(target) ?? target));

  function attachLinks(text: string): void {
    const newLinks = parseTypedLinks(text).map(({ link }) => toFullLink(link));
    if (newLinks.length === 0) return;
    input.value = "";
    storeLinks([...links.map(({ link }) => link), ...newLinks]);
  }

  input.addEventListener("input", (event) => {
    if (event.isComposing) return;
    // Any text starts a link, so the brackets need not be typed.
    if (/^[^[]/.test(input.value)) input.value = `[[${input.value}`;
    if (input.selectionStart === input.value.length) attachLinks(input.value);
  });
  input.addEventListener("keydown", ({ key, isComposing }) => {
    if (key === "Enter" && !isComposing) attachLinks(input.value.endsWith("]]") ? input.value : `${input.value}]]`);
  });
  attachLinkCompletion(app, input, reader);
  void renderChips();
}
