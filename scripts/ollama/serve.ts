import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempDisposable, writeFile } from "node:fs/promises";
import { createServer, type AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

/** Disposal is equivalent to `close`. */
export interface PrivateOllama extends AsyncDisposable {
  readonly url: string;
  readonly modelsDirectory: string;
  /** Runs `ollama create` on the text of a Modelfile. */
  createModel(name: string, modelfile: string, ...flags: string[]): Promise<void>;
  close(): Promise<void>;
}

const STARTUP_TIMEOUT_MS = 30_000;

export async function findFreePort(): Promise<number> {
  await using server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  return (server.address() as AddressInfo).port;
}

const isResponding = (url: string) =>
  fetch(`${url}/api/version`).then(
    ({ ok }) => ok,
    () => false,
  );

/** Starts `binary` with a private port, HOME and environment. Without `modelsDirectory`, `close` deletes its models. */
export async function serveOllama(binary: string, modelsDirectory?: string): Promise<PrivateOllama> {
  const { path: home, remove: removeHome } = await mkdtempDisposable(join(tmpdir(), "skill-runner-ollama-"));
  const url = `http://127.0.0.1:${await findFreePort()}`;
  const env = {
    HOME: home,
    USERPROFILE: home,
    SystemRoot: process.env.SystemRoot,
    OLLAMA_HOST: url,
    OLLAMA_MODELS: modelsDirectory ?? join(home, "models"),
    OLLAMA_NO_CLOUD: "1",
  };
  const server = spawn(binary, ["serve"], { env, stdio: ["ignore", "ignore", "pipe"] });
  let log = "";
  server.stderr.on("data", (chunk) => (log = (log + String(chunk)).slice(-2000)));
  let isRunning = true;
  const exited = once(server, "exit")
    .catch((cause) => (log += String(cause)))
    .finally(() => (isRunning = false));
  const killServer = () => void server.kill();
  process.on("exit", killServer);

  const close = async () => {
    process.off("exit", killServer);
    killServer();
    await exited;
    server.stderr.destroy();
    await removeHome();
  };

  for (const deadline = Date.now() + STARTUP_TIMEOUT_MS; !(await isResponding(url)); await sleep(50)) {
    if (isRunning && Date.now() < deadline) continue;
    await close();
    throw new Error(`${binary} did not start:\n${log}`);
  }
  return {
    url,
    modelsDirectory: env.OLLAMA_MODELS,
    close,
    [Symbol.asyncDispose]: close,
    async createModel(name, modelfile, ...flags) {
      const file = join(home, `${encodeURIComponent(name)}.Modelfile`);
      await writeFile(file, modelfile);
      await promisify(execFile)(binary, ["create", name, "-f", file, ...flags], { env, maxBuffer: Infinity });
    },
  };
}
