// Elements are built from nodes and strings only, so that text never becomes markup.

const isWebLink = (url) => /^https?:\/\//i.test(url);

export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export function externalLink(url, ...children) {
  return isWebLink(url) ? h("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, children) : children;
}

// The server's Markdown tree. Bare addresses become links.
export function fromTree(nodes, inLink = false) {
  return nodes.map((node) => {
    if (typeof node === "string") {
      if (inLink) return node;
      return node.split(/(https?:\/\/[^\s<>"]*[^\s<>".,;:)])/).map((part, at) => (at % 2 ? externalLink(part, part) : part));
    }
    const children = fromTree(node.children, inLink || ["a", "code", "pre"].includes(node.tag));
    if (node.tag === "a") return externalLink(node.href, children);
    const element = h(node.tag, {}, children);
    return node.tag === "table" ? h("div", { class: "scroll", tabindex: 0 }, element) : element;
  });
}

export function select(label, options, value, onchange) {
  const choices = options.map(([key, text]) => h("option", { value: key, selected: key === value }, text));
  const input = h("select", { onchange: () => onchange(input.value), "aria-label": label }, choices);
  return h("label", { class: "field" }, h("span", {}, label), input);
}

export function save(url, name) {
  h("a", { href: url, download: name ?? "" }).click();
}
