import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import obsidian from "eslint-plugin-obsidianmd";
import tseslint from "typescript-eslint";

const outsideThePlugin = ["tests/**", "scripts/**", "**/*.test.ts", "*.mjs"];

export default defineConfig([
  globalIgnores(["main.js", "dist", ".cache", "demo-vault"]),
  {
    // The code that the community directory reviews gets the directory's rules, all of them.
    files: ["src/**/*.ts"],
    ignores: outsideThePlugin,
    extends: [obsidian.configs.recommended],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      "no-restricted-syntax": [
        "error",
        {
          // obsidianmd/regex-lookbehind misses a negative lookbehind in a literal.
          selector: String.raw`Literal[regex.pattern=/\(\?<!/]`,
          message: "A lookbehind throws on iOS before 16.4.",
        },
      ],
    },
  },
  {
    files: ["{tests,scripts}/**/*.ts", "**/*.test.ts", "*.mjs"],
    extends: [js.configs.recommended, tseslint.configs.recommended],
    rules: {
      "no-restricted-syntax": [
        "error",
        {
          selector: "ExpressionStatement > CallExpression[callee.object.name='fc'][callee.property.name='assert']",
          message: "fc.assert returns a promise. Without await, the test passes before the property has run.",
        },
      ],
    },
  },
]);
