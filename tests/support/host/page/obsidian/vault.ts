import { callNode, recordMethodCalls } from "../bridge.ts";
import { path as paths } from "../node/modules.ts";
import { CapacitorAdapter, FileSystemAdapter, normalizePath, RECORDED_METHODS } from "./adapter.ts";
import { Events } from "./events.ts";
import { Platform } from "./platform.ts";

export class TAbstractFile {}
export class TFile extends TAbstractFile {}
/** A file outside the vault, which the vault's look-ups do not find. */
export class TExternalFile extends TFile {
  getRealPath() {
    return this.path;
  }
}
export class TFolder extends TAbstractFile {
  children = [];
  isRoot() {
    return this.path === "/";
  }
}

const isHidden = (path) => path.split("/").some((part) => part.startsWith("."));
const getParentPath = (path) => (path.includes("/") ? paths.dirname(path) : "/");
const removeBom = (text) => text.replace(/^\ufeff/, "");

export class Vault extends Events {
  configDir = ".obsidian";
  /** The text of each note, for the metadata cache and the editors. */
  texts = new Map();
  externalFiles = new Map();
  #files = new Map([["/", Object.assign(new TFolder(), { vault: this, path: "/", name: "", parent: null })]]);

  constructor(basePath) {
    super();
    const Adapter = Platform.isMobile ? CapacitorAdapter : FileSystemAdapter;
    const onChange = (path, from) => this.#handleDiskChange(normalizePath(path), from);
    /** The host's own adapter, whose calls are not in the I/O log. */
    this.disk = new Adapter(basePath, onChange);
    this.adapter = recordMethodCalls("adapter", new Adapter(basePath, onChange), RECORDED_METHODS.split(" "));
  }

  #attachFile(file, path) {
    const name = paths.basename(path);
    const parent = this.#files.get(getParentPath(path)) ?? this.#indexEntry({ path: getParentPath(path) });
    Object.assign(file, { vault: this, path, name, parent });
    if (file instanceof TFile)
      Object.assign(file, { basename: paths.parse(name).name, extension: paths.extname(name).slice(1) });
    parent.children.push(file);
    this.#files.set(path, file);
  }
  #detachFile(file) {
    file.parent.children = file.parent.children.filter((sibling) => sibling !== file);
    this.#files.delete(file.path);
  }
  #indexEntry({ path, stat, text }) {
    const existing = this.#files.get(path);
    const file = existing ?? (stat ? new TFile() : new TFolder());
    const modified = stat && (this.texts.get(file) !== removeBom(text) || file.stat.mtime !== stat.mtime);
    if (stat) this.texts.set(Object.assign(file, { stat }), removeBom(text));
    if (!existing) this.#attachFile(file, path);
    if (!existing || modified) this.trigger(existing ? "modify" : "create", file);
    return file;
  }
  #removeFile(file) {
    for (const child of file.children ?? []) this.#removeFile(child);
    this.#detachFile(file);
    this.texts.delete(file);
    this.trigger("delete", file);
  }
  #moveFile(file, path) {
    const from = file.path;
    this.#detachFile(file);
    this.#attachFile(file, path);
    this.trigger("rename", file, from);
    for (const child of file.children ?? []) this.#moveFile(child, `${path}/${child.name}`);
  }
  async #handleDiskChange(path, from) {
    const moved = this.#files.get(from);
    if (moved) return isHidden(path) ? this.#removeFile(moved) : this.#moveFile(moved, path);
    if (isHidden(path)) return undefined;
    const diskStat = await this.disk.stat(path);
    if (diskStat?.type !== "file") return this.rescan();
    const stat = { ctime: diskStat.ctime, mtime: diskStat.mtime, size: diskStat.size };
    return this.#indexEntry({ path, stat, text: path.endsWith(".md") ? await this.disk.read(path) : "" });
  }
  async rescan() {
    const entries = await callNode("scanVault");
    const present = new Set(["/", ...entries.map((entry) => entry.path)]);
    for (const [path, file] of this.#files) if (!present.has(path)) this.#removeFile(file);
    for (const entry of entries) this.#indexEntry(entry);
  }

  getName() {
    return this.disk.getName();
  }
  getRoot() {
    return this.#files.get("/");
  }
  getAbstractFileByPath(path) {
    return this.#files.get(path) ?? null;
  }
  getFileByPath(path) {
    return this.#files.get(path) instanceof TFile ? this.#files.get(path) : null;
  }
  getFolderByPath(path) {
    return this.#files.get(path) instanceof TFolder ? this.#files.get(path) : null;
  }
  getAllLoadedFiles() {
    return [...this.#files.values()];
  }
  getAllFolders(includeRoot) {
    return this.getAllLoadedFiles().filter((file) => file instanceof TFolder && (includeRoot || !file.isRoot()));
  }
  getFiles() {
    return this.getAllLoadedFiles().filter((file) => file instanceof TFile);
  }
  getMarkdownFiles() {
    return this.getFiles().filter((file) => file.extension === "md");
  }
  static recurseChildren(root, visit) {
    visit(root);
    for (const child of root.children ?? []) Vault.recurseChildren(child, visit);
  }

  async #createEntry(kind, method, requestedPath, data) {
    const path = normalizePath(requestedPath);
    if (await this.disk.exists(path)) throw new Error(`${kind} already exists.`);
    await this.adapter[method](path, data);
    return this.getAbstractFileByPath(path);
  }
  create(path, text) {
    return this.#createEntry("File", "write", path, text);
  }
  createBinary(path, bytes) {
    return this.#createEntry("File", "writeBinary", path, bytes);
  }
  createFolder(path) {
    return this.#createEntry("Folder", "mkdir", path);
  }
  async read(file) {
    return removeBom(await this.adapter.read(file.path));
  }
  cachedRead(file) {
    return this.read(file);
  }
  readBinary(file) {
    return this.adapter.readBinary(file.path);
  }
  modify(file, text) {
    return this.adapter.write(file.path, text);
  }
  modifyBinary(file, bytes) {
    return this.adapter.writeBinary(file.path, bytes);
  }
  append(file, text) {
    return this.adapter.append(file.path, text);
  }
  process(file, change) {
    return this.adapter.process(file.path, change);
  }
  rename(file, path) {
    return this.adapter.rename(file.path, path);
  }
  delete(file) {
    return file instanceof TFolder ? this.adapter.rmdir(file.path, true) : this.adapter.remove(file.path);
  }
  trash(file) {
    return this.adapter.trashLocal(file.path);
  }
}
