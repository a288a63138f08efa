// Labelled inputs and buttons.
import { t } from "../texts/index.js";
import { h, inputOf } from "./dom.js";
import { redraw } from "./redraw.js";

/**
 * @import { Attributes, Content } from "./dom.js"
 * @typedef {[value: string, text: string, group?: string]} Option
 */

/** @type {(id: string, label: string, input: Content) => Content} */
const field = (id, label, input) => h("div", { class: "field", key: id }, h("label", { for: id }, label), input);

/** @type {(id: string, label: string, options: Option[], value: string | undefined, choose: (value: string) => void) => Content} */
export function select(id, label, options, value, choose) {
  const groups = [...Map.groupBy(options, ([, , group]) => group ?? "")].map(([group, members]) => {
    const listed = members.map(([own, text]) => h("option", { value: own }, text));
    return group ? h("optgroup", { label: group }, listed) : listed;
  });
  const onchange = (/** @type {Event} */ event) => choose(inputOf(event).value);
  return field(id, label, h("select", { id, value, onchange }, groups));
}

/** @type {(id: string, label: string, attributes: Attributes, enter: (value: string) => void) => Content} */
export function input(id, label, attributes, enter) {
  const onchange = (/** @type {Event} */ event) => enter(inputOf(event).value.trim());
  return field(id, label, h("input", { id, onchange, ...attributes }));
}

/** @type {(key: string, label: Content, checked: boolean, toggle: (checked: boolean) => void) => Content} */
export function checkbox(key, label, checked, toggle) {
  const onchange = (/** @type {Event} */ event) => toggle(inputOf(event).checked);
  return h("label", { class: "check", key }, h("input", { type: "checkbox", checked, onchange }), label);
}

/** @type {(label: string, onclick: () => void, attributes?: Attributes) => Content} */
export const button = (label, onclick, attributes) => h("button", { type: "button", onclick, ...attributes }, label);

/** @type {(id: string, label: string, attributes: Attributes, action: string, submit: (text: string) => void) => Content} */
export function searchForm(id, label, attributes, action, submit) {
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    submit(/** @type {HTMLInputElement} */ (document.getElementById(id)).value.trim());
  };
  const box = h("input", { type: "search", id, "aria-label": label, placeholder: label, ...attributes });
  return h(
    "form",
    { class: "search", role: "search", "aria-label": label, key: id, onsubmit },
    box,
    h("button", {}, action),
  );
}

/** @type {(text: string, remove: () => void) => Content} */
export const removable = (text, remove) =>
  button(text, remove, { class: "chip removable", key: text, "aria-label": t("remove", text) });

let copied = "";

/** @type {(label: string, text: string, attributes?: Attributes) => Content} */
export function copyButton(label, text, attributes) {
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text);
      copied = text;
      redraw();
    } catch {
      // Without HTTPS there is no clipboard.
      prompt(label, text);
    }
  };
  return button(copied === text ? t("copied") : label, copy, { "aria-live": "polite", ...attributes });
}

/** @type {(url: string, ...children: Content[]) => Content} */
export const externalLink = (url, ...children) =>
  /^https?:\/\//i.test(url) ? h("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, children) : children;

/** @type {(title: string, close: () => void, ...children: Content[]) => Content} */
export function dialog(title, close, ...children) {
  const own = () => /** @type {HTMLDialogElement} */ (document.getElementById("dialog"));
  const onclose = () => {
    close();
    redraw();
  };
  const drawn = (/** @type {HTMLElement} */ element) => {
    if (!element.dataset.shown) own().showModal();
    element.dataset.shown = "true";
  };
  return h(
    "dialog",
    { id: "dialog", "aria-label": title, closedby: "any", onclose, drawn },
    h(
      "div",
      { class: "bar spread" },
      h("h2", {}, title),
      button(t("done"), () => own().close(), { class: "primary" }),
    ),
    children,
  );
}
