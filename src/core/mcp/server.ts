import { createMcpHandler, McpServer, type McpHttpHandler } from "@modelcontextprotocol/server";
import { createFailure, getErrorMessage, type Result } from "../base/problem.ts";
import { createInputSchema, validateToolArguments } from "../providers/tool.ts";
import { MCP_SERVER_NAME } from "./registration.ts";
import type { McpTool, McpToolOutput } from "./tool.ts";

export interface McpServerOptions {
  readonly version: string;
  /** `listTools` and `allowsWrites` are called on every request, so a settings change needs no restart. */
  listTools(): Promise<readonly McpTool[]>;
  allowsWrites(): boolean;
}

async function callTool(options: McpServerOptions, name: string, args: unknown): Promise<Result<McpToolOutput>> {
  const tool = (await options.listTools()).find((candidate) => candidate.name === name);
  if (!tool) return createFailure("unknown-tool", `There is no tool called ${name}.`);
  if (tool.writes && !options.allowsWrites()) {
    return createFailure(
      "writes-off",
      'Writing tools are off. Switch on "Allow writing tools" in Skill Runner\'s settings.',
    );
  }
  const validated = validateToolArguments(tool, args ?? {});
  return validated.ok ? tool.run(validated.value) : validated;
}

function createServer(options: McpServerOptions): McpServer {
  // Low-level handlers replace `registerTool`, so that a rejected call returns a Problem with a code like any failure.
  const mcpServer = new McpServer({ name: MCP_SERVER_NAME, version: options.version });
  const { server } = mcpServer;
  server.registerCapabilities({ tools: {} });

  server.setRequestHandler("tools/list", async () => ({
    tools: (await options.listTools())
      .filter(({ writes }) => !writes || options.allowsWrites())
      .map((tool) => ({
        name: tool.name,
        description: tool.description,
        inputSchema: createInputSchema(tool),
        annotations: { readOnlyHint: !tool.writes },
      })),
  }));

  server.setRequestHandler("tools/call", async ({ params }) => {
    const result = await callTool(options, params.name, params.arguments).catch((error) =>
      createFailure("tool-failed", getErrorMessage(error)),
    );
    const value = result.ok ? result.value : { ok: false, errors: [result.problem] };
    return {
      content: [{ type: "text" as const, text: JSON.stringify(value) }],
      structuredContent: value,
      isError: value.ok === false,
    };
  });

  return mcpServer;
}

/** Serves revision 2026-07-28 and the revisions that start with `initialize`. Each request gets its own server. */
export const createMcpHttpHandler = (options: McpServerOptions): McpHttpHandler =>
  createMcpHandler(() => createServer(options));
