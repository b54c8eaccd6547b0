declare module "bundled:skills" {
  /** The text of every Markdown file under `skills/`, by its path inside that folder. */
  const files: Readonly<Record<string, string>>;
  export default files;
}
