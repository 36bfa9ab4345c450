// Draws the shapes of a game's picture as SVG. `shape` takes what `flat_shape` makes in Python.
const Shapes = (() => {
  "use strict";
  const HAIRLINE = { "stroke-width": 1, "vector-effect": "non-scaling-stroke" };

  function svg(tag, attributes, ...children) {
    const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    node.append(...children);
    return node;
  }

  function label(x, y, size, fill, text, anchor = "middle") {
    const place = { x, y, "text-anchor": anchor, "dominant-baseline": "central" };
    return svg("text", { ...place, fill, "font-size": size }, text);
  }

  function arrow([x1, y1, x2, y2], fill, width) {
    const length = Math.hypot(x2 - x1, y2 - y1), neck = Math.max(length - 3 * width, length / 2);
    const half = [[0, width / 2], [neck, width / 2], [neck, 1.6 * width]];
    const points = [...half, [length, 0], ...half.reverse().map(([x, y]) => [x, -y])].flat();
    const angle = Math.atan2(y2 - y1, x2 - x1) * 180 / Math.PI;
    return svg("polygon", { points, fill, transform: `translate(${x1} ${y1}) rotate(${angle})` });
  }

  function shape([kind, points, fill, size, stroke, text]) {
    if (kind === "arrow") return arrow(points, fill, size);
    if (kind === "text") return label(points[0], points[1], size, fill, text);
    const outline = kind === "circle" ? { cx: points[0], cy: points[1], r: size } : { points };
    return svg(kind === "circle" ? kind : "polygon", { ...outline, fill, stroke, ...HAIRLINE });
  }

  return { HAIRLINE, svg, label, shape };
})();
