import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rm, symlink } from "node:fs/promises";
import { delimiter, join, resolve } from "node:path";
import { promisify } from "node:util";

/** Holds downloads that persist between runs. */
export const CACHE_DIRECTORY = resolve(process.env.SKILL_RUNNER_CACHE || join(import.meta.dirname, "../../.cache"));

const getExecutableName = (name: string) => (process.platform === "win32" ? `${name}.exe` : name);

const findExecutable = (directories: string[], name: string) =>
  directories.map((directory) => join(directory, getExecutableName(name))).find((path) => existsSync(path));

const findOnPath = (name: string) => findExecutable((process.env.PATH ?? "").split(delimiter).filter(Boolean), name);

interface ServerProgram {
  /** The executable's name. */
  readonly name: string;
  readonly title: string;
  readonly condaPackage: string;
  readonly downloadUrl: string;
}

/** Returns the path of the program on PATH, or else of conda-forge's, which the first call installs into the cache. */
async function findProgram(
  { name, title, condaPackage, downloadUrl }: ServerProgram,
  log: (line: string) => void,
): Promise<string> {
  const installDirectory = join(CACHE_DIRECTORY, name);
  const findCachedBinary = () =>
    findExecutable([join(installDirectory, "bin"), join(installDirectory, "Library", "bin")], name);
  const existing = findOnPath(name) ?? findCachedBinary();
  if (existing) return existing;

  const installer = findOnPath("micromamba") ?? findOnPath("conda");
  if (!installer) {
    throw new Error(
      `${title} is not on PATH, and neither is micromamba or conda to install it with. Get it at ${downloadUrl}.`,
    );
  }
  log(`Installing ${title} from conda-forge into ${CACHE_DIRECTORY}`);
  await mkdir(CACHE_DIRECTORY, { recursive: true });
  // Test files run concurrently. Each installs into its own directory, and the first to finish links it as `installDirectory`.
  const stagingDirectory = await mkdtemp(join(CACHE_DIRECTORY, `${name}-`));
  const prefix = join(stagingDirectory, "env");
  const args = ["create", "-y", "-p", prefix, "--override-channels", "-c", "conda-forge", `${condaPackage}=*=cpu*`];
  try {
    await promisify(execFile)(installer, args, {
      env: { ...process.env, CONDA_PKGS_DIRS: join(stagingDirectory, "packages") },
    });
    await rm(join(stagingDirectory, "packages"), { recursive: true, force: true });
    await symlink(prefix, installDirectory, "junction");
  } catch (cause) {
    await rm(stagingDirectory, { recursive: true, force: true });
    if (!findCachedBinary())
      throw new Error(`${title} could not be installed from conda-forge. ${String(cause)}`, { cause });
  }
  const installed = findCachedBinary();
  if (!installed)
    throw new Error(`${installDirectory} contains no ${title} executable. Delete the directory and try again.`);
  return installed;
}

export const findOllama = (log: (line: string) => void = () => {}): Promise<string> =>
  findProgram(
    { name: "ollama", title: "Ollama", condaPackage: "ollama", downloadUrl: "https://ollama.com/download" },
    log,
  );

export const findLlamaServer = (log: (line: string) => void = () => {}): Promise<string> =>
  findProgram(
    {
      name: "llama-server",
      title: "llama.cpp",
      condaPackage: "llama.cpp",
      downloadUrl: "https://github.com/ggml-org/llama.cpp",
    },
    log,
  );
