import ts from "typescript";

/** Every node of a TypeScript or JavaScript file. */
export function listNodes(name, text) {
  const nodes = [];
  const visitNode = (node) => {
    nodes.push(node);
    ts.forEachChild(node, visitNode);
  };
  visitNode(ts.createSourceFile(name, text, ts.ScriptTarget.Latest, true));
  return nodes;
}

export const isDynamicImport = (node) =>
  ts.isCallExpression(node) && node.expression.kind === ts.SyntaxKind.ImportKeyword;
