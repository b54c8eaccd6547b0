/** The part of the `obsidian` module that tests outside the browser import. */
export const Platform = { isDesktop: true, isDesktopApp: true };

/** Like the app's, it resolves only when the whole body has arrived, and cannot be aborted. */
export async function requestUrl({ url, method, headers, body }) {
  const response = await fetch(url, { method, headers, body });
  const arrayBuffer = await response.arrayBuffer();
  return { status: response.status, headers: Object.fromEntries(response.headers), arrayBuffer };
}
