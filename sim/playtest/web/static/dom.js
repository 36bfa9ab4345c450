// Building the page. Whatever a game says becomes a text node, and is never parsed.

export const part = selector => document.querySelector(selector);

export function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

export function button(className, words, onclick) {
  return Object.assign(element("button", className, words), { onclick });
}

// Gives a part of the page these children, and hides it if there are none.
export function fill(selector, ...children) {
  const node = part(selector), kept = children.filter(Boolean);
  node.replaceChildren(...kept);
  node.hidden = !kept.length;
}

export function showIf(selector, wanted) {
  part(selector).hidden = !wanted;
}
