/** The sets of notes that a batch can run on. */
import { FuzzySuggestModal, getAllTags, TFile, TFolder, type App, type TAbstractFile } from "obsidian";

export interface NoteScope {
  readonly label: string;
  /** Sorted by path, without duplicates. */
  listNotes(): TFile[];
}

function collectNotes(file: TAbstractFile | null): TFile[] {
  if (file instanceof TFolder) return file.children.flatMap(collectNotes);
  return file instanceof TFile && file.extension === "md" ? [file] : [];
}

const collator = new Intl.Collator(undefined, { numeric: true });

const createScope = (label: string, listFiles: () => readonly (TAbstractFile | null)[]): NoteScope => ({
  label,
  listNotes: () => [...new Set(listFiles().flatMap(collectNotes))].sort((a, b) => collator.compare(a.path, b.path)),
});

export function createFileScope(files: readonly TAbstractFile[]): NoteScope {
  const [file] = files;
  if (!file || files.length > 1) return createScope("Selected files", () => files);
  const directoryLabel = file instanceof TFolder && (file.isRoot() ? "The whole vault" : `Folder: ${file.path}`);
  return createScope(directoryLabel || file.path, () => files);
}

export const createLinkScope = ({ vault, metadataCache }: App, file: TFile): NoteScope =>
  createScope(`Notes linked from ${file.basename}`, () =>
    Object.keys(metadataCache.resolvedLinks[file.path] ?? {}).map((path) =>
      path === file.path ? null : vault.getFileByPath(path),
    ),
  );

/** As in Obsidian's search, a tag includes its nested tags and ignores case. */
function listTagScopes({ vault, metadataCache }: App): NoteScope[] {
  const filesByTag = new Map<string, TFile[]>();
  for (const file of vault.getMarkdownFiles()) {
    const cache = metadataCache.getFileCache(file);
    for (const tag of (cache && getAllTags(cache)) ?? []) {
      tag
        .toLowerCase()
        .split("/")
        .forEach((_, index, segments) => {
          const name = segments.slice(0, index + 1).join("/");
          const files = filesByTag.get(name) ?? [];
          files.push(file);
          filesByTag.set(name, files);
        });
    }
  }
  return [...filesByTag.keys()].sort().map((tag) => createScope(`Tag: ${tag}`, () => filesByTag.get(tag) ?? []));
}

/** Offers the active note's links and directory, then every other directory, then every tag. */
export class ScopePicker extends FuzzySuggestModal<NoteScope> {
  private readonly noteScopes: NoteScope[];
  private readonly onChoose: (scope: NoteScope) => void;

  constructor(app: App, onChoose: (scope: NoteScope) => void) {
    super(app);
    const activeFile = app.workspace.getActiveFile();
    const directories = app.vault.getAllFolders(true).sort((a, b) => collator.compare(a.path, b.path));
    const orderedDirectories = new Set([...(activeFile?.parent ? [activeFile.parent] : []), ...directories]);
    this.noteScopes = [
      ...(activeFile ? [createLinkScope(app, activeFile)] : []),
      ...Array.from(orderedDirectories, (directory) => createFileScope([directory])),
      ...listTagScopes(app),
    ];
    this.onChoose = onChoose;
    this.setPlaceholder("Run a skill on a folder, a tag or the linked notes…");
  }

  getItems(): NoteScope[] {
    return this.noteScopes;
  }

  getItemText({ label }: NoteScope): string {
    return label;
  }

  onChooseItem(scope: NoteScope): void {
    this.onChoose(scope);
  }
}
