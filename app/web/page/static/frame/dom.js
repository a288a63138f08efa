// Views describe elements, and `render` changes the document to match. What stays the same is left alone, and so keeps
// its focus, its scroll position and what was typed into it. Text never becomes markup.

/**
 * @typedef {object} Special
 * @property {string} [key] Tells an element from its siblings; an `id` does too.
 * @property {(element: HTMLElement) => void} [drawn] Runs after each render.
 * @property {boolean} [foreign] Its children are not ours to change.
 * @property {(event: MouseEvent) => void} [onclick]
 * @property {(event: KeyboardEvent) => void} [onkeydown]
 * @typedef {Special & Record<string, unknown>} Attributes
 * @typedef {{ tag: string, attributes: Attributes, children: Content[] }} Description
 * @typedef {Description | string | number | false | null | undefined | Content[]} Content
 */

const NOT_ATTRIBUTES = ["key", "drawn", "foreign", "checked"];
/** @type {WeakMap<Node, Description>} */
const described = new WeakMap();

/** @type {(tag: string, attributes?: Attributes, ...children: Content[]) => Description} */
export const h = (tag, attributes = {}, ...children) => ({ tag, attributes, children });

/** @type {(content: Content) => (Description | string)[]} */
function flat(content) {
  if (Array.isArray(content)) return content.flatMap(flat);
  if (typeof content === "number") return [String(content)];
  return content ? [content] : [];
}

/** @param {Description | string | undefined} one */
function identity(one) {
  if (typeof one !== "object") return "#text";
  return `${one.tag} ${one.attributes.key ?? one.attributes.id ?? ""}`;
}

/** @type {(element: HTMLElement, name: string, value: unknown) => void} */
function setAttribute(element, name, value) {
  if (name.startsWith("on")) Object.assign(element, { [name]: value ?? null });
  else if (name === "value" && element.matches("input, textarea")) Object.assign(element, { value: value ?? "" });
  else if (value === false || value == null) element.removeAttribute(name);
  else element.setAttribute(name, value === true ? "" : String(value));
}

/** @type {(element: HTMLElement, description: Description) => void} */
function update(element, description) {
  const before = described.get(element)?.attributes ?? {};
  const { attributes, children } = description;
  described.set(element, description);
  for (const name of Object.keys({ ...before, ...attributes })) {
    if (attributes[name] !== before[name] && !NOT_ATTRIBUTES.includes(name)) {
      setAttribute(element, name, attributes[name]);
    }
  }
  if (!attributes.foreign) render(element, children);
  if (element instanceof HTMLSelectElement) element.value = String(attributes.value ?? "");
  if (element instanceof HTMLInputElement) element.checked = Boolean(attributes.checked);
  attributes.drawn?.(element);
}

/** @type {(parent: Element, content: Content) => void} */
export function render(parent, content) {
  const wanted = flat(content);
  const spare = Map.groupBy([...parent.childNodes], (node) =>
    node instanceof Text || described.has(node) ? identity(described.get(node)) : "",
  );
  const kept = wanted.map((one) => spare.get(identity(one))?.shift());
  for (const node of [...spare.values()].flat()) node.remove();
  wanted.forEach((one, at) => {
    const node = kept[at] ?? (typeof one === "string" ? new Text() : document.createElement(one.tag));
    if (parent.childNodes[at] !== node) parent.insertBefore(node, parent.childNodes[at] ?? null);
    if (typeof one !== "string") update(/** @type {HTMLElement} */ (node), one);
    else if (node.nodeValue !== one) node.nodeValue = one;
  });
}

/** @param {Event} event */
export const inputOf = (event) => /** @type {HTMLInputElement} */ (event.currentTarget);

/** @type {(file: string | Blob, name?: string) => void} */
export function save(file, name = "") {
  const href = typeof file === "string" ? file : URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  if (href !== file) setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
