import { createFailure, createSuccess, type Result } from "../base/problem.ts";
import { isRiskyCommand } from "./command-classification.ts";
import { getSafeCommands, type Inventory } from "./inventory.ts";

/** A command that the user may run from a card. */
export interface CommandOffer {
  readonly id: string;
  readonly name: string;
  readonly plugin: string;
  /** True if the command may delete, publish, sync, reload or run a program. Its card then requires confirmation. */
  readonly risky: boolean;
}

const MAX_SUGGESTED_COMMANDS = 5;

/**
 * Succeeds only if `id` is a usable command of an enabled plugin in `inventory`. This is the only allow-list: it is
 * checked on the model's tool call and again when the user presses Run. No inventory contains Skill Runner's own
 * commands, and the caller removes the plugins in `switchedOff` from `inventory`.
 */
export function createCommandOffer(inventory: Inventory, id: string): Result<CommandOffer> {
  for (const entry of inventory.plugins) {
    const command = entry.commands.find((candidate) => candidate.id === id);
    if (!command) continue;
    if (entry.status === "disabled") {
      return createFailure("plugin-disabled", `“${entry.name}” is disabled. Only the user can enable it.`);
    }
    if (!command.usable)
      return createFailure("command-unusable", `“${command.name}” is not among the usable commands.`);
    return createSuccess({ id, name: command.name, plugin: entry.name, risky: isRiskyCommand(command) });
  }
  const owner = inventory.plugins.find((entry) => entry.status === "enabled" && entry.id === id.split(":", 1)[0]);
  const suggestions = (owner ? getSafeCommands(owner) : []).slice(0, MAX_SUGGESTED_COMMANDS);
  const hint =
    suggestions.length > 0
      ? ` Its plugin has ${suggestions.map((candidate) => JSON.stringify(candidate.id)).join(", ")}.`
      : "";
  return createFailure("unknown-command", `No command ${JSON.stringify(id.slice(0, 200))} is on offer.${hint}`);
}
