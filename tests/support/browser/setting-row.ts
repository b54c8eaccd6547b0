import type { Page } from "playwright-core";

/** Locates the row of the settings tab whose name is exactly `name`. */
export const getSettingRow = (page: Page, name: string) =>
  page.locator(".setting-item").filter({ has: page.locator(".setting-item-name").getByText(name, { exact: true }) });
