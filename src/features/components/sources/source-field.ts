import type { App } from "obsidian";
import { loadSources, type SourceLoadOptions } from "../../../core/generation/sources/load-sources.ts";
import {
  deduplicateLinks,
  getSourceKey,
  listOfferedLinks,
  parseTypedLinks,
  type SourceLink,
} from "../../../core/generation/sources/source-links.ts";
import { createButton } from "../controls.ts";
import { attachLinkCompletion, type TextField } from "./link-completion.ts";
import { renderSourceChips, type SourceChip } from "./source-chips.ts";

export interface SourceFieldOptions {
  readonly app: App;
  /** Fields that hold only what the user types. Each gets `[[` completion, and its links become sources. */
  readonly textFields: readonly TextField[];
  getLoadOptions(): Required<SourceLoadOptions>;
  /** Called after the user adds or removes a chip. `links` omits those that are only in `textFields`. */
  onToggle?(links: SourceLink[]): void;
}

/** The chips of the notes that a request will send, and of those that the passage offers. */
export interface SourceField {
  /** The links of the included chips. */
  getLinks(): SourceLink[];
  /** Sets the links that are included unless the user removes them, and reads the text fields and the passage again. */
  setDefaultLinks(links: readonly SourceLink[]): void;
  dispose(): void;
}

/** Each offer reads a note for its size, and a whole note as the passage can have hundreds of links. */
const OFFER_PAGE_SIZE = 6;

export function createSourceField(parent: HTMLElement, options: SourceFieldOptions): SourceField {
  const { app, textFields } = options;
  const root = parent.createDiv({ cls: "skill-runner-sources", attr: { role: "group", "aria-label": "Sources" } });
  /** The chips that the user toggled, by key. */
  const choices = new Map<string, { link: SourceLink; isIncluded: boolean }>();
  let defaultLinks: readonly SourceLink[] = [];
  let typedLinks: readonly SourceLink[] = [];
  let offers = { passage: null as unknown, links: [] as SourceLink[] };
  let offerLimit = OFFER_PAGE_SIZE;
  let renderedLinks = "";
  let latestRenderId = 0;

  /** The text above is a source only while the passage is empty. */
  const listChosenLinks = () =>
    [...choices.values()]
      .map(({ link }) => link)
      .filter(({ origin }) => origin !== "text-above" || options.getLoadOptions().passage.text.trim() === "");
  const filterIncluded = (links: readonly SourceLink[]) =>
    deduplicateLinks(links).filter((link) => choices.get(getSourceKey(link))?.isIncluded ?? true);
  const listIncludedLinks = () => filterIncluded([...defaultLinks, ...typedLinks, ...listChosenLinks()]);

  /** A link that is typed again is included again, and a choice about a typed link ends when the link is deleted. */
  function readTextFields(): void {
    const previousKeys = new Set(typedLinks.map(getSourceKey));
    typedLinks = textFields.flatMap(({ value }) => parseTypedLinks(value));
    for (const key of typedLinks.map(getSourceKey)) {
      if (!previousKeys.has(key) && choices.get(key)?.isIncluded === false) choices.delete(key);
    }
    const currentKeys = new Set(typedLinks.map(getSourceKey));
    for (const key of previousKeys) {
      if (!currentKeys.has(key) && choices.get(key)?.link.origin === "typed") choices.delete(key);
    }
  }

  function toggleChip({ source: { link, origin }, isIncluded }: SourceChip): void {
    choices.set(getSourceKey({ link, origin }), { link: { link, origin }, isIncluded: !isIncluded });
    const typedKeys = new Set(typedLinks.map(getSourceKey));
    const chosenLinks = listChosenLinks().filter(
      (each) => each.origin !== "typed" || !typedKeys.has(getSourceKey(each)),
    );
    options.onToggle?.(filterIncluded([...defaultLinks, ...chosenLinks]));
    void renderChips();
  }

  /** Attachments and links to notes that do not exist are not offered. */
  function listOffers({ passage, reader }: Required<SourceLoadOptions>): SourceLink[] {
    const isNote = ({ link, origin }: SourceLink) =>
      origin === "text-above" || reader.resolveLink(link.replace(/#.*/, ""))?.endsWith(".md");
    if (offers.passage === passage) return offers.links;
    offers = { passage, links: listOfferedLinks(passage).filter(isNote) };
    renderedLinks = "";
    return offers.links;
  }

  async function renderChips(): Promise<void> {
    readTextFields();
    const loadOptions = options.getLoadOptions();
    const includedLinks = listIncludedLinks();
    const includedKeys = new Set(includedLinks.map(getSourceKey));
    const allLinks = deduplicateLinks([
      ...defaultLinks,
      ...typedLinks,
      ...listOffers(loadOptions),
      ...listChosenLinks(),
    ]);
    const offeredLinks = allLinks.filter((link) => !includedKeys.has(getSourceKey(link)));
    const serializedLinks = JSON.stringify([includedLinks, offeredLinks, offerLimit]);
    if (serializedLinks === renderedLinks) return;
    renderedLinks = serializedLinks;
    const renderId = ++latestRenderId;
    const [included, offered] = await Promise.all([
      loadSources(includedLinks, loadOptions),
      loadSources(offeredLinks.slice(0, offerLimit), { ...loadOptions, budget: Infinity }),
    ]);
    if (renderId !== latestRenderId) return;
    const chips = [...included, ...offered].map((source, index) => ({ source, isIncluded: index < included.length }));
    // A chip keeps its position when it is toggled.
    const positions = new Map(allLinks.map((link, index) => [getSourceKey(link), index]));
    const getPosition = ({ source }: SourceChip) => positions.get(getSourceKey(source)) ?? 0;
    renderSourceChips(
      root,
      chips.sort((a, b) => getPosition(a) - getPosition(b)),
      toggleChip,
    );
    if (offeredLinks.length > offerLimit)
      createButton(root, `${offeredLinks.length - offerLimit} more`, showMoreOffers);
  }

  function showMoreOffers(): void {
    offerLimit *= 4;
    root.querySelector<HTMLElement>(".skill-runner-source:nth-last-child(2)")?.focus();
    void renderChips();
  }

  const detachFunctions = textFields.map((field) => attachLinkCompletion(app, field, options.getLoadOptions().reader));
  for (const field of textFields) field.addEventListener("input", () => void renderChips());
  void renderChips();
  return {
    getLinks() {
      readTextFields();
      return listIncludedLinks();
    },
    setDefaultLinks(links) {
      defaultLinks = links;
      void renderChips();
    },
    dispose() {
      latestRenderId++;
      for (const detach of detachFunctions) detach();
    },
  };
}
