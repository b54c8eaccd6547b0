/** Drives the picker and the preview by keyboard, with a scripted model server at Ollama's default URL. */
import { DEFAULT_OLLAMA_URL, launchHost, type LaunchOptions, type StandInHost } from "../host/launch.ts";
import { startScriptedServer, type ScriptedServer } from "../servers/scripted.ts";

/** Makes `tighten`, the default skill of these tests, send a long passage as one request. */
export const WHOLE_PASSAGE_SETTINGS = { skills: { preferences: [{ name: "tighten", byBlock: false }] } };

export function createPreviewDriver(host: StandInHost, page = host.page) {
  const preview = page.locator(".skill-runner-preview");
  const getButton = (name: string | RegExp) => preview.getByRole("button", { name, exact: true });
  const pressKey = (key: string) => page.keyboard.press(key);
  const waitForResult = () => getButton("Re-run").waitFor();

  async function chooseSkill(skill: string, instruction = ""): Promise<void> {
    await host.runCommand("run");
    await page.locator(".prompt-input").waitFor();
    await page.keyboard.type(skill);
    await page
      .locator(".suggestion-item.is-selected .skill-runner-option-title > :first-child")
      .getByText(skill, { exact: true })
      .waitFor();
    if (!instruction) return;
    await pressKey("Tab");
    await page.keyboard.type(instruction);
  }

  /** Runs a skill on the selection, and returns as soon as the preview is open. */
  async function startRun(skill = "tighten", instruction = ""): Promise<void> {
    await chooseSkill(skill, instruction);
    await pressKey("Enter");
    await preview.waitFor();
  }

  return {
    page,
    preview,
    getButton,
    pressKey,
    chooseSkill,
    startRun,
    waitForResult,
    changes: preview.locator(".skill-runner-change"),
    waitForText: (text: string | RegExp) => preview.getByText(text).first().waitFor(),
    waitForClose: () => preview.waitFor({ state: "detached" }),
    async runSkill(skill = "tighten", instruction = ""): Promise<void> {
      await startRun(skill, instruction);
      await waitForResult();
    },
    async waitForAttempt(label: string): Promise<void> {
      await preview.getByText(`attempt ${label}`, { exact: true }).waitFor();
      await waitForResult();
    },
    async reopenPreview(): Promise<void> {
      await host.runCommand("reopen");
      await preview.waitFor();
    },
  };
}

export type PreviewFixture = ReturnType<typeof createPreviewDriver> & {
  host: StandInHost;
  model: ScriptedServer;
  close(): Promise<void>;
};

/** Opens Note.md. Warm-up, prefetch and the model's meaning check are off by default, so that no request runs in the background. */
export async function createPreviewFixture(
  note: string,
  options: LaunchOptions & { settings?: object } = {},
): Promise<PreviewFixture> {
  const model = await startScriptedServer();
  const host = await launchHost({
    open: "Note.md",
    servers: [model.url],
    routes: { [DEFAULT_OLLAMA_URL]: model.url },
    ...options,
    vault: { "Note.md": note, "Other.md": "Another note, with words of its own.\n", ...options.vault },
    settings: { prepareNext: false, warmUp: false, meaningCheck: "manual", ...options.settings },
  });
  async function close(): Promise<void> {
    await host.close();
    await model.close();
  }
  return { ...createPreviewDriver(host), host, model, close };
}
