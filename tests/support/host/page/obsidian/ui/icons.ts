import { icons } from "lucide";

/** The app's icons are Lucide's. As there, an unknown name draws nothing. */
export function getIcon(id) {
  const name = id.replace(/^lucide-/, "");
  const shapes = icons[name.replace(/(?:^|-)(\w)/g, (_, first) => first.toUpperCase())];
  if (!shapes) return null;
  const stroke = {
    stroke: "currentColor",
    "stroke-width": 1.75,
    "stroke-linecap": "round",
    "stroke-linejoin": "round",
  };
  const svg = createSvg("svg", {
    cls: `svg-icon lucide-${name}`,
    attr: { viewBox: "0 0 24 24", fill: "none", ...stroke },
  });
  for (const [tag, attr] of shapes) svg.createSvg(tag, { attr });
  return svg;
}

export function setIcon(el, id) {
  el.replaceChildren(...[getIcon(id)].filter(Boolean));
}

export function setTooltip(el, tooltip) {
  el.setAttr("aria-label", tooltip);
}
