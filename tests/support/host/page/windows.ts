import { installDomHelpers } from "./dom.ts";
import { trackTimersAndListeners } from "./leaks.ts";

export function activateWindow(win) {
  window.activeWindow = win;
  window.activeDocument = win.document;
}

export function prepareWindow(win) {
  installDomHelpers(win);
  trackTimersAndListeners(win);
  win.addEventListener("keydown", (event) => app.keymap.onKeyEvent(event), true);
  // Every headless window reports that it has focus, so the last one to receive input is treated as active.
  for (const type of ["pointerdown", "keydown"]) win.addEventListener(type, () => activateWindow(win), true);
  activateWindow(win);
}

/** Opens a window with its own globals and prototypes, like Obsidian's pop-outs. */
export function openWindow() {
  const win = window.open("about:blank", "", "popup,width=900,height=700");
  prepareWindow(win);
  for (const style of document.head.findAll("style")) win.document.head.append(style.cloneNode(true));
  win.document.body.className = `${document.body.className} is-popout-window`;
  win.addEventListener("pagehide", () => activateWindow(window));
  return win;
}
