import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";

/** Connects the official MCP client over HTTP to a loopback `port`. `revision` pins a revision without `initialize`. */
export async function connectMcpClient(port: number, token: string | null, revision?: string) {
  const client = new Client(
    { name: "test", version: "1.0.0" },
    { versionNegotiation: { mode: revision ? { pin: revision } : "legacy" } },
  );
  const headers: Record<string, string> = token === null ? {} : { Authorization: `Bearer ${token}` };
  await client.connect(
    new StreamableHTTPClientTransport(new URL(`http://127.0.0.1:${port}/mcp`), { requestInit: { headers } }),
  );
  return {
    client,
    tools: async () => (await client.listTools()).tools.map(({ name }) => name),
    call: (name: string, args = {}) => client.callTool({ name: `vault_skills_${name}`, arguments: args }),
  };
}
