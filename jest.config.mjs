const INTEGRATION_TESTS = [
  "tests/(browser|cli|project)/.*\\.test\\.ts$",
  "tests/.*\\b(host|bundle|interrupted-export|ollama|llama-server|servers)\\.test\\.ts$",
];

const shared = {
  roots: ["<rootDir>/src", "<rootDir>/tests"],
  extensionsToTreatAsEsm: [".ts"],
  transform: { "\\.ts$": ["@swc/jest", { jsc: { target: "esnext", parser: { syntax: "typescript" } } }] },
  // The `obsidian` package has types only.
  moduleNameMapper: { "^obsidian$": "<rootDir>/tests/support/obsidian-module.ts" },
};

export default {
  testTimeout: 60_000,
  maxWorkers: 2,
  projects: [
    // Needs no build, browser or Ollama.
    { ...shared, displayName: "unit", testRegex: "\\.test\\.ts$", testPathIgnorePatterns: INTEGRATION_TESTS },
    { ...shared, displayName: "integration", testRegex: INTEGRATION_TESTS },
  ],
};
