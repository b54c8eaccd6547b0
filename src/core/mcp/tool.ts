import type * as z from "zod/mini";
import type { ToolDefinition } from "../providers/tool.ts";

/** Sent as `structuredContent`. An output with `ok: false` is sent unchanged, with `isError` set. */
export type McpToolOutput = Record<string, unknown>;

export interface McpTool<Input extends z.ZodMiniObject = z.ZodMiniObject> extends ToolDefinition<McpToolOutput, Input> {
  /** True if the tool modifies notes or files. It is then listed and run only while `mcp.allowWrites` is true. */
  readonly writes: boolean;
}

/** Like `defineTool`, for a tool that also declares `writes`. */
export const defineMcpTool = <Input extends z.ZodMiniObject>(tool: McpTool<Input>): McpTool => tool;
