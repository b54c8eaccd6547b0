/**
 * Returns a function that gives the stored value from before the current edit of `field`. An edit lasts until the field
 * loses the focus. Fields save on each keystroke, so a refused value must restore this one: otherwise the last valid
 * prefix would stay stored. Call the function on each keystroke, before saving.
 */
export function trackValueBeforeEdit<T>(getStoredValue: () => T): (field: Element) => T {
  let edit: { readonly field: Element; readonly value: T } | null = null;
  return (field) => {
    if (edit?.field !== field) {
      edit = { field, value: getStoredValue() };
      field.addEventListener("blur", () => (edit = null), { once: true });
    }
    return edit.value;
  };
}
