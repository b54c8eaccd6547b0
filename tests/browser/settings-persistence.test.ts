import { readFile } from "node:fs/promises";
import {
  createConnectionSettings,
  getField,
  getRow,
  host,
  openSettings,
  openSubpage,
  page,
  waitForRowText,
  waitForSavedSettings,
} from "../support/browser/settings-page.ts";

describe("stored settings", () => {
  test("the rewriting settings are saved", async () => {
    await openSettings();
    await openSubpage("Rewriting");
    await getRow("Note context").locator("select").selectOption("section");
    for (const name of ["Skill files on demand", "Warm up the model", "Prepare the next attempt"])
      await getRow(name).locator(".checkbox-container").click();
    await waitForSavedSettings({
      version: 2,
      noteContext: "section",
      filesOnDemand: false,
      warmUp: false,
      prepareNext: false,
    });
  });

  test("a feature's control saves under its dotted key, and a value of the wrong type is refused", async () => {
    await openSettings({ settings: { skills: { vaultFolder: "Mine" } } });
    await openSubpage("Skills");
    await getField("Reference budget").pressSequentially("1");
    await page.keyboard.press("Enter");
    await waitForSavedSettings({
      skills: { vaultFolder: "Mine", budget: Number(await getField("Reference budget").inputValue()) },
    });
    const before = await readFile(host.dataPath, "utf8");
    await page.evaluate(() => app.setting.activeTab.setControlValue("skills.budget", NaN));
    expect(await host.getNotices()).toEqual([expect.stringContaining('"skills.budget" cannot be NaN')]);
    expect(await readFile(host.dataPath, "utf8")).toBe(before);
  });

  test("every control on every page names a stored field", async () => {
    await openSettings({ settings: { authoring: { scope: "vault" } } });
    const values = await page.evaluate(() => {
      const tab = app.setting.activeTab;
      const collectKeys = (items = []) => items.flatMap((item) => item.control?.key ?? collectKeys(item.items));
      return collectKeys(tab.settingItems).map((key) => [key, tab.getControlValue(key)]);
    });
    expect(values).toContainEqual(["skills.budget", 40_000]);
    expect(values.filter(([, value]) => value === undefined)).toEqual([]);
  });

  test("a change from another device is shown immediately", async () => {
    await openSettings();
    await host.syncSettings(createConnectionSettings("ollama", { baseUrl: "study.local" }));
    await waitForRowText("Base URL", "http://study.local:11434/api/chat");
    expect(await getField("Base URL").inputValue()).toBe("study.local");
  });

  test.each([
    ['{"version": 1, "connec', /damaged/],
    ['{"version": 99}', /newer Skill Runner/],
  ])("%s is reported and not overwritten until it is repaired", async (settings, cause) => {
    await openSettings({ settings });
    await waitForRowText("Changes are not being saved", cause);
    await getField("Base URL").fill("study.local");
    await waitForRowText("Base URL", "study.local");
    expect(host.ioLog.filter((line) => line.startsWith("adapter.write"))).toEqual([]);
    expect(await readFile(host.dataPath, "utf8")).toBe(settings);
    await getField("Base URL").blur();
    await host.syncSettings({});
    expect(await getRow("Changes are not being saved").count()).toBe(0);
  });
});
