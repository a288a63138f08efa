// The server's Markdown tree. Bare addresses become links.
import { externalLink } from "../frame/controls.js";
import { h } from "../frame/dom.js";

const BARE_ADDRESS = /(https?:\/\/[^\s<>"]*[^\s<>".,;:)])/;

/** @type {(nodes: Tree[], isLiteral?: boolean) => import("../frame/dom.js").Content} */
export function fromTree(nodes, isLiteral = false) {
  return nodes.map((node) => {
    if (typeof node === "string") {
      return isLiteral ? node : node.split(BARE_ADDRESS).map((part, at) => (at % 2 ? externalLink(part, part) : part));
    }
    const children = fromTree(node.children, isLiteral || ["a", "code", "pre"].includes(node.tag));
    if (node.tag === "a") return externalLink(node.href ?? "", children);
    const element = h(node.tag, {}, children);
    return node.tag === "table" ? h("div", { class: "scroll", tabindex: 0 }, element) : element;
  });
}
