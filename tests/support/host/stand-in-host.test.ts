/** Tests the stand-in host with minimal plugins. The browser tests depend on the behaviour verified here. */
import * as fc from "fast-check";
import { mkdtemp, readFile, rm, symlink, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import nodePath from "node:path";
import { join } from "node:path";
import { findChromium } from "./chromium.ts";
import { launchHost } from "./launch.ts";
import { path } from "./page/node/modules.ts";

let host;
afterEach(() => host?.close());

const createPluginSource = (onload = "") => `const o = require("obsidian"); window.need = require;
  module.exports = class extends o.Plugin { async onload() { ${onload} } }`;

async function startServer(handler) {
  const server = createServer(handler);
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  return { url: `http://127.0.0.1:${server.address().port}`, close: () => server.close().closeAllConnections() };
}

test("a missing browser throws an error that names the executables", () => {
  expect(() => findChromium(import.meta.dirname)).toThrow(/need one of chromium.*on PATH/);
});

test("the page's node:path agrees with Node's", async () => {
  const part = fc.constantFrom("a", "b.md", ".c", "..", ".", "d.e.f");
  const anyPath = fc.tuple(fc.constantFrom("", "/"), fc.array(part, { minLength: 1 }), fc.constantFrom("", "/"));
  const paths = anyPath.map(([start, parts, end]) => start + parts.join("/") + end);
  const expectSameResult = (name, ...args) => expect(path[name](...args)).toBe(nodePath.posix[name](...args));
  await fc.assert(
    fc.property(paths, paths, (firstPath, secondPath) => {
      for (const name of ["normalize", "dirname", "basename", "extname", "isAbsolute"])
        expectSameResult(name, firstPath);
      expectSameResult("join", firstPath, secondPath);
      expectSameResult("resolve", "/", firstPath, secondPath);
      expectSameResult("relative", `/${firstPath}`, `/${secondPath}`);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("a command, a prompt and the editor work by keyboard, and a tab reuses its editor", async () => {
  const main = createPluginSource(`
    class Pick extends o.FuzzySuggestModal {
      getItems() { return ["apple", "banana", "cherry"]; }
      getItemText(item) { return item; }
      onChooseItem(item) { this.editor.replaceSelection(item); }
    }
    this.addCommand({ id: "pick", name: "Pick", editorCallback: (editor) => Object.assign(new Pick(this.app), { editor }).open() });`);
  host = await launchHost({ main, vault: { "A.md": "one two", "B.md": "other" }, open: "A.md" });
  await host.selectText("two");
  await host.runCommand("pick");
  await host.page.keyboard.type("bnn");
  await host.page.keyboard.press("Enter");
  expect(await host.getText()).toBe("one banana");
  await host.page.keyboard.press("Control+z");
  expect(await host.getText()).toBe("one two");
  await host.page.keyboard.type("three");
  await host.page.evaluate("void (window.before = host.view)");
  await host.openNote("B.md");
  expect(await host.page.evaluate("window.before === host.view")).toBe(true);
  expect(await readFile(join(host.vaultPath, "A.md"), "utf8")).toBe("one three");
  expect(host.errors).toEqual([]);
});

test("a command in a table cell gets the note's editor, and modals open in the active pop-out", async () => {
  const main = createPluginSource(`this.addCommand({ id: "show", name: "Show", editorCallback: (editor, { file }) =>
    new o.Modal(this.app).setContent(file.path + ":" + editor.activeCM.state.doc + ":" + editor.lineCount()).open() });`);
  host = await launchHost({ main, livePreview: true, vault: { "A.md": "| a | cell |\n|-|-|" }, open: "A.md" });
  await host.openCell("cell");
  await host.page.keyboard.type("my ");
  await host.runCommand("show");
  expect(await host.page.locator(".modal-content").innerText()).toBe("A.md:my cell:2");
  await host.page.keyboard.press("Escape");
  await host.closeCell();
  const popout = await host.openPopout();
  await host.runCommand("show");
  expect(await popout.locator(".modal-content").innerText()).toBe("A.md:| a | my cell | |-|-|:2");
  await popout.keyboard.press("Escape");
  expect(await popout.locator(".modal").count()).toBe(0);
  expect(host.errors).toEqual([]);
});

test("node:fs is confined to the temporary directories, including through symlinks", async () => {
  const outsideDirectory = await mkdtemp(join(tmpdir(), "skill-runner-elsewhere-"));
  await writeFile(join(outsideDirectory, "b.md"), "no");
  host = await launchHost({ main: createPluginSource(), home: { "a.md": "yes" } });
  await symlink(outsideDirectory, join(host.home, "link"));
  const readInPage = (file) =>
    host.page.evaluate(
      (target) =>
        need("node:fs/promises")
          .readFile(target, "utf8")
          .catch((error) => error.code),
      file,
    );
  expect(await readInPage(join(host.home, "a.md"))).toBe("yes");
  expect(await readInPage(join(host.home, "absent.md"))).toBe("ENOENT");
  expect(await readInPage(join(outsideDirectory, "b.md"))).toBe("EACCES");
  expect(await readInPage(join(host.home, "link/b.md"))).toBe("EACCES");
  expect(host.ioLog).toContain(`fs.readFile ${join(host.home, "a.md")}`);
  await rm(outsideDirectory, { recursive: true });
});

test("only allowed servers are reachable, and node:http streams and aborts", async () => {
  let paths = [];
  let resolveDisconnected;
  const disconnected = new Promise((resolve) => (resolveDisconnected = resolve));
  const server = await startServer((request, response) => {
    paths = [...paths, request.url];
    if (request.url === "/whole") response.end("all");
    else response.on("close", resolveDisconnected).write("first");
  });
  host = await launchHost({ main: createPluginSource(), routes: { "https://api.example.test": server.url } });
  const requestText = (url) =>
    host.page.evaluate((target) => host.obsidian.requestUrl(target).text.catch((error) => error.message), url);
  expect(await requestText(`${server.url}/whole`)).toBe("net::ERR_CONNECTION_REFUSED");
  expect(await requestText("https://api.example.test/whole")).toBe("all");
  const first = await host.page.evaluate(async () => {
    const response = await new Promise((resolve) =>
      need("node:https").request("https://api.example.test/endless", {}, resolve).end(),
    );
    for await (const chunk of response) return new TextDecoder().decode(chunk);
  });
  expect(first).toBe("first");
  await disconnected;
  expect(paths).toEqual(["/whole", "/endless"]);
  server.close();
});

test("listLeaks reports every resource that is not released on unload", async () => {
  const main = createPluginSource(`
    window.setInterval(() => {}, 5000);
    this.registerInterval(window.setInterval(() => {}, 6000));
    document.addEventListener("click", () => {});
    this.registerDomEvent(document, "keyup", () => {});
    this.app.vault.on("modify", () => {});
    this.registerEvent(this.app.vault.on("create", () => {}));
    window.server = require("node:http").createServer(async (request, response) => {
      for await (const chunk of request) response.write(chunk);
      response.end("!");
    });
    await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));`);
  host = await launchHost({ main });
  const port = await host.page.evaluate("server.address().port");
  expect(await (await fetch(`http://127.0.0.1:${port}`, { method: "POST", body: "echo" })).text()).toBe("echo!");
  await host.unloadPlugin();
  expect(await host.listLeaks()).toEqual([
    "setInterval of 5000 ms",
    "click listener on the document",
    'handler of "modify"',
    `server on port ${port}`,
  ]);
});

test("mobile has no Node globals or modules", async () => {
  host = await launchHost({ main: createPluginSource(), mobile: true });
  expect(await host.page.evaluate("[typeof process, typeof Buffer]")).toEqual(["undefined", "undefined"]);
  await expect(host.page.evaluate("need('node:path')")).rejects.toThrow(/on mobile/);
});

test("the vault and its cache track internal and external changes", async () => {
  host = await launchHost({
    main: createPluginSource(),
    vault: { "a/Note.md": "---\ntype: skill\n---\nBody #tag" },
    open: "a/Note.md",
  });
  await host.page.evaluate(() =>
    app.fileManager.processFrontMatter(app.workspace.getActiveFile(), (data) => (data.parent = "[[Boss]]")),
  );
  expect(await host.getText()).toBe('---\ntype: skill\nparent: "[[Boss]]"\n---\nBody #tag');
  await host.updateVault({ "b/Boss.md": "" });
  const resolved = await host.page.evaluate(() => {
    const cache = app.metadataCache.getCache("a/Note.md");
    const parent = app.metadataCache.getFirstLinkpathDest(cache.frontmatterLinks[0].link, "a/Note.md");
    return [parent.path, host.obsidian.getAllTags(cache)];
  });
  expect(resolved).toEqual(["b/Boss.md", ["#tag"]]);
});

test("advanceClock fires due timers, and does not wait for a request that was aborted before it was sent", async () => {
  const main = createPluginSource(`
    window.setTimeout(() => this.app.vault.create("Late.md", "written"), 2000);
    require("node:http").request("http://127.0.0.1:1/").on("error", () => {}).end().destroy();`);
  host = await launchHost({ main, fakeClock: true });
  await host.advanceClock(2500);
  expect(await readFile(join(host.vaultPath, "Late.md"), "utf8")).toBe("written");
});

test("a restart keeps the files and local storage, and loads the plugin again without unloading it", async () => {
  host = await launchHost({
    vault: { "Note.md": "Text" },
    localStorage: { loads: 10 },
    main: createPluginSource(`this.app.saveLocalStorage("loads", this.app.loadLocalStorage("loads") + 1);
      this.register(() => this.app.saveLocalStorage("loads", 0));`),
  });
  await host.restart({ open: "Note.md" });
  expect(await host.page.evaluate(`app.loadLocalStorage("loads")`)).toBe(12);
  expect(await host.getText()).toBe("Text");
});
