/** Describes a built-in Obsidian feature. The registry alone determines whether the feature exists. */
export interface CorePluginAnnotation {
  readonly name: string;
  readonly description: string;
  /** Tells the model when to use the feature. */
  readonly usage: string;
}

const ANNOTATION_ROWS: readonly (readonly [id: string, name: string, description: string, usage: string])[] = [
  [
    "daily-notes",
    "Daily notes",
    "Keeps a journal or diary of one note for each day.",
    "Opens today's note, creating it if need be. The previous and next commands work only from a daily note.",
  ],
  [
    "templates",
    "Templates",
    "Inserts a stored template, the date or the time at the cursor.",
    "For boilerplate in an open note. The user picks the template, from a folder that they must have set.",
  ],
  ["random-note", "Random note", "Opens a note by chance.", "For rediscovering old notes. It changes nothing."],
  [
    "canvas",
    "Canvas",
    "Lays out cards, notes and arrows on an endless whiteboard.",
    "For arranging ideas in space. All but creating one need a canvas to be open.",
  ],
  [
    "note-composer",
    "Note composer",
    "Merges two notes, or splits one.",
    "Extracting needs a selection, or the cursor on a heading. The user then names the other note, and links are updated.",
  ],
  [
    "backlink",
    "Backlinks",
    "Shows what links to a note, and what mentions it.",
    "For finding what refers to a note. The list appears on screen and cannot be read back.",
  ],
  [
    "bookmarks",
    "Bookmarks",
    "Keeps favourite notes, headings and searches at hand.",
    "For marking the open note, or the heading under the cursor, to come back to.",
  ],
  [
    "outline",
    "Outline",
    "Shows the structure of a note by its headings.",
    "For moving around a long note. It writes no table of contents into the note.",
  ],
  [
    "graph",
    "Graph view",
    "Shows the network of connections between notes.",
    "The local graph shows the open note's neighbours, and the other one the whole vault.",
  ],
  [
    "global-search",
    "Search",
    "Searches every note in the vault.",
    "Opens the search box, with the selection as the query. The results cannot be read back.",
  ],
  ["switcher", "Quick switcher", "Jumps to a note by its name.", "Opens a box in which the user types the name."],
  ["tag-pane", "Tags view", "Lists the vault's tags with their counts.", "For browsing tags. It cannot change them."],
  [
    "file-explorer",
    "Files",
    "Creates notes and folders, and moves or duplicates a file.",
    "Moving and duplicating act on the open file. The user gives names and places afterwards.",
  ],
  [
    "slides",
    "Slides",
    "Presents a note as a slideshow.",
    "Starts a presentation of the open note, in which a line of three hyphens begins a slide.",
  ],
  [
    "open-with-default-app",
    "Open in default app",
    "Hands a file to an external program, or shows it in Finder or Explorer.",
    "For a file that Obsidian cannot edit. It acts on the open file, on a desktop.",
  ],
  [
    "editor",
    "Editor",
    "Formats the selection, and inserts links, tags, callouts and attachments.",
    "Each command acts on the selection or the cursor's line in an open note. A toggle undoes itself when run twice.",
  ],
  [
    "workspace",
    "Workspace",
    "Prints or saves a note as a PDF, renames it, and splits or pins tabs.",
    "Each command acts on the active tab. Exporting opens a dialog.",
  ],
  [
    "app",
    "App",
    "Goes back and forward, and opens another vault.",
    "For moving through the history of a tab, and for what concerns the whole app.",
  ],
  [
    "markdown",
    "Markdown view",
    "Switches a note between reading and editing.",
    "For seeing the open note as it is rendered. Its text stays the same.",
  ],
  ["theme", "Theme", "Sets the appearance: a theme, dark or light.", "It changes how the app looks, and no note."],
  ["window", "Window", "Zooms the whole window larger or smaller.", "It changes the size of everything, on a desktop."],
];

export const CORE_PLUGIN_ANNOTATIONS: ReadonlyMap<string, CorePluginAnnotation> = new Map(
  ANNOTATION_ROWS.map(([id, name, description, usage]) => [id, { name, description, usage }]),
);

/** Additional search terms by command id, for commands whose name lacks the common term. */
export const COMMAND_SYNONYMS: ReadonlyMap<string, string> = new Map([
  ["note-composer:split-file", "split, move to its own note"],
  ["note-composer:extract-heading", "split, move section to its own note"],
  ["note-composer:merge-file", "combine, join"],
  ["workspace:export-pdf", "print"],
  ["editor:toggle-checklist-status", "tick, checklist"],
  ["editor:fold-all", "collapse"],
]);

/** Plugin ids by command id, for commands whose id neither starts with nor equals the plugin id. */
export const UNPREFIXED_COMMAND_OWNERS: ReadonlyMap<string, string> = new Map(
  ["insert-template", "insert-current-date", "insert-current-time"].map((id) => [id, "templates"]),
);
