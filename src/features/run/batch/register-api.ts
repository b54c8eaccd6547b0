import type { CliFlags, Plugin } from "obsidian";
import type { ApiRunOptions, ApiRunResult } from "./api.ts";
import type { JobEnvironment } from "./job.ts";

export interface SkillRunnerApi {
  run(options: ApiRunOptions): Promise<ApiRunResult>;
}

const CLI_FLAGS: CliFlags = {
  skill: { value: "<name>", description: "The skill. Without it, the instruction runs alone" },
  path: { value: "<path>", description: "The note to read" },
  text: { value: "<text>", description: "The text to run on, in place of a note" },
  instruction: { value: "<text>", description: "What to tell the skill" },
  output: { value: "rewrite|feedback|document|properties", description: "Overrides the skill's output kind" },
  source: { value: "<note>", description: "A note to send as read-only material" },
  format: { value: "text|json", description: "The default is text" },
};

/** Registers `skill-runner:run` for Obsidian's command line, and returns the plugin's `api`. Unloading stops their runs. */
export function registerApi(plugin: Plugin, loadEnvironment: () => Promise<JobEnvironment>): SkillRunnerApi {
  const unloading = new AbortController();
  plugin.register(() => unloading.abort());

  async function run(options: unknown): Promise<ApiRunResult> {
    const [{ runFromScript }, environment] = await Promise.all([import("./api.ts"), loadEnvironment()]);
    return runFromScript(environment, options, unloading.signal);
  }

  plugin.registerCliHandler(
    `${plugin.manifest.id}:run`,
    "Run a skill on a note or a text, and print the result",
    CLI_FLAGS,
    async ({ skill, path, text, instruction, output, source, format = "text" }) => {
      if (format !== "text" && format !== "json") return `error: Invalid format "${format}": expected text or json.`;
      const result = await run({ skill, path, text, instruction, output, sources: source ? [source] : [] });
      return format === "json" ? JSON.stringify(result) : (await import("./api.ts")).formatCliResult(result);
    },
  );
  return { run };
}
