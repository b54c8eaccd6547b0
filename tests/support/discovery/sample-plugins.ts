/**
 * A sample vault: 30 community plugins and the core ones. Ids and names are those of real plugins. A model wrote
 * the descriptions and the command lists in the manner and length of the real ones; they were not read from the app.
 */
import type { PluginRegistry, RegisteredCommand } from "../../../src/core/discovery/registry.ts";

export interface SamplePlugin {
  readonly id: string;
  readonly name: string;
  readonly description: string;
  /** Command names by id, without the plugin prefix. An id that starts with "/" is registered unprefixed. */
  readonly commands: Readonly<Record<string, string>>;
}

const createSamplePlugin = (id: string, name: string, description: string, commands: string): SamplePlugin => ({
  id,
  name,
  description,
  commands: Object.fromEntries(commands ? commands.split("; ").map((pair) => pair.split("=")) : []),
});

// prettier-ignore
export const COMMUNITY_PLUGINS = [
  createSamplePlugin("obsidian-kanban", "Kanban", "Kanban boards that are stored as Markdown.", "create-new-kanban-board=Create new board; archive-completed-cards=Archive completed cards in active board; toggle-kanban-view=Toggle between Kanban and markdown mode; convert-to-kanban=Convert empty note to Kanban; add-kanban-lane=Add a list; open-board-settings=Open board settings"),
  createSamplePlugin("obsidian-tasks-plugin", "Tasks", "Follow tasks throughout the vault, with due dates, recurrence, priorities and filters.", "edit-task=Create or edit task; toggle-done=Toggle task done"),
  createSamplePlugin("dataview", "Dataview", "Query your notes like a database and show the results as lists or tables.", "dataview-force-refresh-views=Force refresh all views and blocks; dataview-drop-cache=Drop all cached file metadata"),
  createSamplePlugin("templater-obsidian", "Templater", "Templates with variables and scripts.", "insert-templater=Open insert template modal; replace-in-file-templater=Replace templates in the active file; jump-to-next-cursor-location=Jump to next cursor location; create-new-note-from-template=Create new note from template"),
  createSamplePlugin("obsidian-excalidraw-plugin", "Excalidraw", "Sketch and edit hand-drawn diagrams.", "excalidraw-autocreate=Create new drawing; excalidraw-open=Open existing drawing; excalidraw-insert-transclusion=Embed a drawing; export-image=Export image; insert-LaTeX-symbol=Insert LaTeX formula; run-ocr=OCR full drawing; toggle-lock=Toggle text element between raw and preview; save=Save"),
  createSamplePlugin("obsidian-git", "Git", "Version control for the vault, with automatic backups.", "pull=Pull; push=Commit-and-sync; commit=Commit all changes; push2=Push; open-git-view=Open source control view; open-history-view=Open history view; open-diff-view=Open diff view; switch-branch=Switch branch; create-branch=Create new branch; discard-all=CAUTION: Discard all changes; init-repo=Initialize a new repo; list-changed-files=List changed files"),
  createSamplePlugin("calendar", "Calendar", "A month view of your daily notes.", "show-calendar-view=Open view; open-weekly-note=Open Weekly Note; reveal-active-note=Reveal active note"),
  createSamplePlugin("table-editor-obsidian", "Advanced Tables", "Easier moving around, formatting and editing in tables.", "format-table=Format table at the cursor; insert-column=Insert column before current; insert-row=Insert row before current; delete-column=Delete column; delete-row=Delete row; sort-rows-ascending=Sort rows ascending; sort-rows-descending=Sort rows descending; transpose=Transpose; evaluate-formulas=Evaluate table formulas; center-align-column=Center align column; table-control-bar=Open table controls toolbar"),
  createSamplePlugin("obsidian-linter", "Linter", "Keeps notes in one style: YAML, headings, spacing and more.", "lint-file=Lint the current file; lint-all-files=Lint all files in the vault; lint-all-files-in-folder=Lint all files in the current folder; paste-as-plain-text=Paste as plain text and without modifications"),
  createSamplePlugin("obsidian-pandoc", "Pandoc Plugin", "Export notes as DOCX, ePub and other formats through Pandoc.", "pandoc-export-docx=Export as Word Document (docx); pandoc-export-epub=Export as ePub; pandoc-export-html=Export as HTML (without Pandoc); pandoc-export-latex=Export as LaTeX; pandoc-export-pptx=Export as PowerPoint (pptx); pandoc-export-odt=Export as OpenDocument (odt)"),
  createSamplePlugin("obsidian-spaced-repetition", "Spaced Repetition", "Remember more by reviewing flashcards and whole notes on a schedule.", "srs-review-flashcards=Review flashcards from all notes; srs-cram-flashcards=Select a deck to cram; srs-note-review-open-note=Open a note for review; srs-view-stats=View statistics"),
  createSamplePlugin("obsidian-citation-plugin", "Citations", "Look up and cite works from a Zotero library.", "open-literature-note=Open literature note; update-bib-data=Refresh citation database; insert-citation=Insert literature note link; insert-markdown-citation=Insert Markdown citation"),
  createSamplePlugin("obsidian-mind-map", "Mind Map", "Shows a note as a mind map.", "app:markmap-preview=Preview the current note as a Mind Map"),
  createSamplePlugin("obsidian-emoji-toolbar", "Emoji Toolbar", "Pick an emoji and put it in the editor.", "emoji-picker:open-picker=Open emoji picker"),
  createSamplePlugin("nldates-obsidian", "Natural Language Dates", "Turns phrases in natural language into date links.", "nlp-dates=Parse natural language date; nlp-now=Insert the current date and time; nlp-picker=Date picker"),
  createSamplePlugin("obsidian-outliner", "Outliner", "Handle nested lists as an outliner does.", "fold=Fold the list; unfold=Unfold the list; move-list-item-up=Move list and sublists up; move-list-item-down=Move list and sublists down; indent-list=Indent the list and sublists; outdent-list=Outdent the list and sublists"),
  createSamplePlugin("obsidian-languagetool-plugin", "LanguageTool Integration", "Grammar and spelling checks by LanguageTool.", "ltcheck-text=Check Text; ltautocheck-text=Toggle Automatic Checking; ltclear=Clear Suggestions"),
  createSamplePlugin("better-word-count", "Better Word Count", "Counts the words in a selection.", ""),
  createSamplePlugin("obsidian-footnotes", "Footnote Shortcut", "Add footnotes and jump between them quickly.", "insert-autonumbered-footnote=Insert / Navigate Auto-Numbered Footnote; insert-named-footnote=Insert / Navigate Named Footnote"),
  createSamplePlugin("obsidian-plugin-toc", "Table of Contents", "Builds a table of contents for a note.", "create-toc=Create table of contents; create-toc-next-level=Create table of contents for next heading level"),
  createSamplePlugin("obsidian-auto-link-title", "Auto Link Title", "Fetches the title of a web page when you paste its link.", "auto-link-title-paste=Paste URL and auto fetch title; enhance-url-with-title=Enhance existing URL with link and title"),
  createSamplePlugin("find-unlinked-files", "Find orphaned files and broken links", "Lists the files that nothing links to.", "find-unlinked-files=Find orphaned files; find-unresolved-link=Find broken links; delete-unlinked-files=Delete orphaned files with certain extension; find-files-without-tags=Find files without tags; find-empty-files=Find empty files"),
  createSamplePlugin("obsidian-charts", "Charts", "Interactive charts inside notes.", "creation-helper=Insert new Chart; chart-from-table-column=Create Chart from Table (Column oriented Layout); chart-to-svg=Create Image from Chart"),
  createSamplePlugin("obsidian-leaflet-plugin", "Leaflet", "Interactive maps with markers in your notes.", "add-leaflet-map=Add Leaflet Map to Note"),
  createSamplePlugin("meld-encrypt", "Meld Encrypt", "Hide secrets in the vault behind a password.", "meld-encrypt-in-place-encrypt=Encrypt Selection; meld-encrypt-in-place-decrypt=Decrypt; meld-encrypt-create-new-note=Create new encrypted note"),
  createSamplePlugin("obsidian-pomodoro-timer", "Pomodoro Timer", "Work in focused intervals with breaks.", "toggle-timer=Toggle Timer; toggle-timer-panel=Toggle Timer Panel; reset-timer=Reset Timer"),
  createSamplePlugin("obsidian-kindle-plugin", "Kindle Highlights", "Brings the highlights from your Kindle books into the vault.", "kindle-sync=Sync highlights"),
  createSamplePlugin("longform", "Longform", "Write and arrange novels, screenplays and other long projects.", "longform-compile-current=Compile current project with current workflow; longform-next-scene=Next scene; longform-previous-scene=Previous scene; longform-show-view=Open Longform pane; longform-start-new-session=Start new writing session"),
  createSamplePlugin("tag-wrangler", "Tag Wrangler", "Rename and merge tags from the tags view.", ""),
  createSamplePlugin("recent-files-obsidian", "Recent Files", "Lists the files that you opened last.", "recent-files-open=Open"),
];

// prettier-ignore
export const CORE_PLUGINS = [
  createSamplePlugin("daily-notes", "Daily notes", "", "/daily-notes=Open today's daily note; goto-next=Open next daily note; goto-prev=Open previous daily note"),
  createSamplePlugin("templates", "Templates", "", "/insert-template=Insert template; /insert-current-date=Insert current date; /insert-current-time=Insert current time"),
  createSamplePlugin("random-note", "Random note", "", "/random-note=Open random note"),
  createSamplePlugin("canvas", "Canvas", "", "new-file=Create new canvas; export-as-image=Export as image; convert-to-file=Convert to file...; jump-to-group=Jump to group"),
  createSamplePlugin("note-composer", "Note composer", "", "merge-file=Merge current file with another file...; split-file=Extract current selection...; extract-heading=Extract this heading..."),
  createSamplePlugin("backlink", "Backlinks", "", "open=Show backlinks; open-backlinks=Open backlinks for the current note; toggle-backlinks-in-document=Toggle backlinks in document"),
  createSamplePlugin("bookmarks", "Bookmarks", "", "open=Show bookmarks; bookmark-current-view=Bookmark...; unbookmark-current-view=Remove bookmark for the current file; bookmark-current-heading=Bookmark heading under cursor..."),
  createSamplePlugin("outline", "Outline", "", "open=Show outline; open-for-current=Open outline of the current file"),
  createSamplePlugin("graph", "Graph view", "", "open=Open graph view; open-local=Open local graph"),
  createSamplePlugin("global-search", "Search", "", "open=Search in all files"),
  createSamplePlugin("switcher", "Quick switcher", "", "open=Open quick switcher"),
  createSamplePlugin("tag-pane", "Tags view", "", "open=Show tags"),
  createSamplePlugin("file-explorer", "Files", "", "new-file=Create new note; new-folder=Create new folder; move-file=Move current file to another folder; duplicate-file=Make a copy of the current file; reveal-active-file=Reveal current file in navigation"),
  createSamplePlugin("slides", "Slides", "", "start=Start presentation"),
  createSamplePlugin("open-with-default-app", "Open in default app", "", "open=Open in default app; show=Show in system explorer"),
  createSamplePlugin("workspaces", "Workspaces", "Save and load window layouts.", "save=Save layout; load=Load workspace layout"),
];

// prettier-ignore
const BUILT_IN_GROUPS = [
  createSamplePlugin("editor", "", "", "save-file=Save current file; attach-file=Insert attachment; insert-link=Insert Markdown link; insert-wikilink=Add internal link; insert-callout=Insert callout; insert-tag=Add tag; rename-heading=Rename this heading...; fold-all=Fold all headings and lists; unfold-all=Unfold all headings and lists; set-heading-1=Set as heading 1; set-heading-2=Set as heading 2; toggle-bold=Toggle bold; toggle-italics=Toggle italic; toggle-code=Toggle code; toggle-highlight=Toggle highlight; toggle-strikethrough=Toggle strikethrough; toggle-blockquote=Toggle blockquote; toggle-bullet-list=Toggle bullet list; toggle-numbered-list=Toggle numbered list; toggle-checklist-status=Toggle checkbox status; toggle-source=Toggle Live Preview/Source mode; focus-left=Focus on tab group to the left"),
  createSamplePlugin("workspace", "", "", "export-pdf=Export to PDF...; close=Close current tab; new-tab=New tab; copy-path=Copy file path; copy-url=Copy Obsidian URL; edit-file-title=Rename file; split-horizontal=Split down; split-vertical=Split right; toggle-pin=Toggle pin"),
  createSamplePlugin("app", "", "", "delete-file=Delete current file; reload=Reload app without saving; go-back=Navigate back; go-forward=Navigate forward; open-vault=Open another vault; open-settings=Open settings; toggle-left-sidebar=Toggle left sidebar; toggle-right-sidebar=Toggle right sidebar"),
  createSamplePlugin("markdown", "", "", "toggle-preview=Toggle reading view"),
  createSamplePlugin("theme", "", "", "switch=Change theme...; use-dark=Use dark mode; use-light=Use light mode"),
  createSamplePlugin("window", "", "", "zoom-in=Zoom in; zoom-out=Zoom out; reset-zoom=Reset zoom; toggle-always-on-top=Toggle window always on top"),
];

export const listSampleCommands = ({ id, name, commands }: SamplePlugin): RegisteredCommand[] =>
  Object.entries(commands).map(([key, label]) => ({
    id: key.startsWith("/") ? key.slice(1) : `${id}:${key}`,
    name: name ? `${name}: ${label}` : label,
  }));

/** The registry of a vault with the core plugins and `community`. Plugins in `disabledIds` have no commands. */
export function createRegistry(
  community: readonly SamplePlugin[] = COMMUNITY_PLUGINS,
  disabledIds: readonly string[] = [],
): PluginRegistry {
  const createPluginMapper = (type: "core" | "community") => (plugin: SamplePlugin) => ({
    id: plugin.id,
    name: plugin.name,
    description: plugin.description,
    type,
    version: type === "core" ? "" : "1.0.0",
    enabled: !disabledIds.includes(plugin.id),
  });
  return {
    plugins: [...CORE_PLUGINS.map(createPluginMapper("core")), ...community.map(createPluginMapper("community"))],
    commands: [...BUILT_IN_GROUPS, ...CORE_PLUGINS, ...community]
      .filter((plugin) => !disabledIds.includes(plugin.id))
      .flatMap(listSampleCommands),
  };
}
