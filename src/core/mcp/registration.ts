export const MCP_SERVER_NAME = "vault-skills";

export const isValidPort = (port: number): boolean => Number.isInteger(port) && port >= 1024 && port <= 65535;

export const getMcpServerUrl = (port: number): string => `http://127.0.0.1:${port}/mcp`;

export const formatRegistrationCommand = (port: number, token: string): string =>
  `claude mcp add --transport http --scope user ${MCP_SERVER_NAME} ${getMcpServerUrl(port)} --header "Authorization: Bearer ${token}"`;
