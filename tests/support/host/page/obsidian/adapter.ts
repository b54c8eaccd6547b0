import { fs, path } from "../node/modules.ts";

export const normalizePath = (input) =>
  input
    .replace(/[\\/]+/g, "/")
    .replace(/^\/|\/$/g, "")
    .replace(/[\u00a0\u202f]/g, " ")
    .normalize() || "/";

/** Accesses the vault directory on disk. Like Obsidian's adapter, it does not validate paths and follows symlinks. */
class Adapter {
  #basePath;
  #onChange;
  /** `onChange` replaces Obsidian's file watcher. */
  constructor(base, onChange) {
    this.#basePath = base;
    this.#onChange = onChange;
  }
  #getFullPath(name) {
    return path.join(this.#basePath, name);
  }
  async #mutatePath(method, name, ...args) {
    await fs[method](this.#getFullPath(name), ...args);
    await this.#onChange(name);
  }
  #stat(name) {
    return fs.stat(this.#getFullPath(name)).catch(() => null);
  }
  getName() {
    return path.basename(this.#basePath);
  }
  async exists(name) {
    return (await this.#stat(name)) !== null;
  }
  async stat(name) {
    const stats = await this.#stat(name);
    if (!stats) return null;
    const type = stats.isDirectory() ? "folder" : "file";
    return { type, ctime: Math.round(stats.birthtimeMs), mtime: Math.round(stats.mtimeMs), size: stats.size };
  }
  async list(directory) {
    const names = (await fs.readdir(this.#getFullPath(directory))).map((name) => normalizePath(`${directory}/${name}`));
    const stats = await Promise.all(names.map((name) => this.#stat(name)));
    return {
      files: names.filter((_, index) => stats[index]?.isFile()),
      folders: names.filter((_, index) => stats[index]?.isDirectory()),
    };
  }
  read(name) {
    return fs.readFile(this.#getFullPath(name), "utf8");
  }
  async readBinary(name) {
    return (await fs.readFile(this.#getFullPath(name))).buffer;
  }
  write(name, text) {
    return this.#mutatePath("writeFile", name, text);
  }
  writeBinary(name, bytes) {
    return this.#mutatePath("writeFile", name, bytes);
  }
  append(name, text) {
    return this.#mutatePath("appendFile", name, text);
  }
  async process(name, transform) {
    const text = transform(await this.read(name));
    await this.write(name, text);
    return text;
  }
  mkdir(name) {
    return this.#mutatePath("mkdir", name, { recursive: true });
  }
  rmdir(name, recursive) {
    return recursive ? this.#mutatePath("rm", name, { recursive }) : this.#mutatePath("rmdir", name);
  }
  remove(name) {
    return this.#mutatePath("unlink", name);
  }
  async rename(from, to) {
    if (await this.#stat(to)) throw new Error("Destination file already exists!");
    await fs.rename(this.#getFullPath(from), this.#getFullPath(to));
    await this.#onChange(to, from);
  }
  async trashLocal(name) {
    await fs.mkdir(this.#getFullPath(".trash"), { recursive: true });
    let target = `.trash/${path.basename(name)}`;
    for (let suffix = 2; await this.#stat(target); suffix++)
      target = `.trash/${path.parse(name).name} ${suffix}${path.extname(name)}`;
    await this.rename(name, target);
  }
  /** Returns false, as Obsidian does when there is no system trash. */
  async trashSystem() {
    return false;
  }
  async copy(from, to) {
    await fs.cp(this.#getFullPath(from), this.#getFullPath(to), { recursive: true, force: false, errorOnExist: true });
    await this.#onChange(to);
  }
}

export const RECORDED_METHODS =
  "exists stat list read readBinary write writeBinary append mkdir rmdir remove rename copy";

export class CapacitorAdapter extends Adapter {}

export class FileSystemAdapter extends Adapter {
  constructor(base, onChange) {
    super(base, onChange);
    this.basePath = base;
  }
  getBasePath() {
    return this.basePath;
  }
  getFullPath(name) {
    return path.join(this.basePath, name);
  }
}
