import { figure } from "../figure/figure.js";
import { saveButtons } from "../figure/saving.js";
import { answer } from "../frame/answers.js";
import { button } from "../frame/controls.js";
import { h, inputOf } from "../frame/dom.js";
import { awaited, warning } from "../frame/notices.js";
import { redraw } from "../frame/redraw.js";
import { t, tOr } from "../texts/index.js";
import { ask, chat, saveFile, startAfresh, stop } from "./conversation.js";
import { fromTree } from "./markdown.js";

/**
 * @import { Content } from "../frame/dom.js"
 * @import { Entry } from "./conversation.js"
 */

const NEAR_THE_END_PX = 160;

// Keep the newest words in view while an answer grows, unless the reader has scrolled away from them.
let lastHeight = 0;
const growth = new ResizeObserver(([{ target: log }]) => {
  const grown = log.clientHeight - lastHeight;
  lastHeight = log.clientHeight;
  const wasAtEnd = innerHeight + scrollY > document.body.scrollHeight - grown - NEAR_THE_END_PX;
  if (wasAtEnd && grown > 0 && !log.querySelector("details[open]")) scrollTo(0, document.body.scrollHeight);
});

/** @param {Entry} entry */
function product({ spec_link: specLink, link, file }) {
  const name = link?.split("/").pop() ?? "";
  if (specLink)
    return awaited(answer("linked_spec", { link: specLink }), (spec) =>
      figure(spec, saveButtons(spec, name.replace(/\.png$/, ""))),
    );
  if (file)
    return h(
      "p",
      {},
      button(`↓ ${file.name}`, () => saveFile(file)),
    );
  return link && h("p", {}, h("a", { class: "button", href: link }, `↓ ${name}`));
}

/** @type {(entry: Entry, isLast: boolean) => Content} */
function toolCall(entry, isLast) {
  const { name = "", tree, failed, status, warnings = [] } = entry;
  const progress = tree ? (failed ? "failed" : "finished") : isLast && chat.pending ? "running" : "stopped";
  return [
    h(
      "details",
      { class: `tool ${progress}` },
      h(
        "summary",
        {},
        tOr(`tool.${name}`, ""),
        " ",
        h("code", {}, name),
        " ",
        h("span", { class: "muted" }, failed ? t("failed") : status),
      ),
      h("pre", {}, JSON.stringify(entry.arguments, null, 2)),
      tree && h("div", { class: "said" }, fromTree(tree)),
    ),
    h(
      "div",
      {},
      warnings.map((text) => warning(text)),
      product(entry),
    ),
  ];
}

/** @type {Record<Entry["type"], (entry: Entry, isLast: boolean) => Content>} */
const ENTRIES = {
  asked: ({ text }) => h("p", { class: "asked" }, text),
  delta: ({ text }) => h("div", { class: "said streaming" }, text),
  text: ({ tree = [] }) => h("div", { class: "said" }, fromTree(tree)),
  tool: toolCall,
  notice: ({ code }) => h("p", { class: "notice" }, tOr(`chat.${code}`, "")),
  error: ({ code }) => h("p", { class: "notice error", role: "alert" }, tOr(`chat.${code}`, "")),
  stopped: () => h("p", { class: "muted" }, t("stopped")),
};

/** @param {number} maxlength */
function composer(maxlength) {
  const oninput = (/** @type {Event} */ event) => {
    chat.draft = inputOf(event).value;
    redraw();
  };
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    ask(chat.draft);
  };
  // The second half of a double click on Send would land on Stop.
  const onclick = (/** @type {MouseEvent} */ event) => event.detail < 2 && (chat.pending ? stop() : ask(chat.draft));
  const label = t("question");
  return h(
    "div",
    { class: "composer", key: "composer" },
    h("textarea", {
      id: "question",
      rows: 2,
      value: chat.draft,
      maxlength,
      placeholder: label,
      "aria-label": label,
      oninput,
      onkeydown,
    }),
    h("button", { class: "primary", onclick }, t(chat.pending ? "stop" : "send")),
  );
}

/** @param {Answers["about"]} about */
export function chatView(about) {
  const { entries } = chat;
  const examples = t("examples")
    .split("|")
    .map((question) => button(question, () => ask(question)));
  const log = { class: "log", role: "log", key: "log", "aria-busy": String(Boolean(chat.pending)) };
  return h(
    "div",
    { class: "chat" },
    h(
      "div",
      { class: "bar spread" },
      h("h1", {}, t("chatTitle")),
      entries.length > 0 && button(t("newChat"), startAfresh, { class: "small" }),
    ),
    h("p", { class: "muted" }, t("chatLead")),
    !entries.length && h("div", { class: "examples" }, examples),
    h(
      "div",
      { ...log, drawn: (element) => growth.observe(element) },
      entries.map((entry, at) => ENTRIES[entry.type](entry, at === entries.length - 1)),
    ),
    composer(about.chat_chars),
  );
}
