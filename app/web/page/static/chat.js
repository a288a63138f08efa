import { fill, fromTree, h, save } from "./dom.js";
import { picture, warnings } from "./parts.js";
import { language, t } from "./texts.js";

// The conversation outlives the view, so that looking at a dataset in between loses nothing.
const log = h("div", { class: "log", role: "log" });
const box = h("textarea", { id: "question", rows: 2 });
const action = h("button", { class: "primary" });
const examples = h("div", { class: "examples" });
const badges = new Map();
let socket, pending, paragraph;

function add(element) {
  log.append(element);
  return element;
}

// Keep the newest words in view while an answer grows, unless the reader has scrolled away from them.
let lastHeight = 0;
new ResizeObserver(() => {
  const grown = log.offsetHeight - lastHeight;
  lastHeight = log.offsetHeight;
  const wasAtEnd = innerHeight + scrollY > document.body.scrollHeight - grown - 160;
  if (wasAtEnd && grown > 0 && !log.querySelector("details[open]")) scrollTo(0, document.body.scrollHeight);
}).observe(log);

function setPending(question) {
  pending = question;
  paragraph = null;
  fill(action, t(question ? "stop" : "send"));
  log.setAttribute("aria-busy", Boolean(question));
  for (const badge of badges.values()) badge.element.classList.replace("running", "stopped");
  badges.clear();
}

function fail(code) {
  if (pending) box.value = [pending, box.value].filter(Boolean).join("\n");
  add(h("p", { class: "notice error", role: "alert" }, t(`chat.${code}`)));
  setPending(null);
}

function offerFile(file) {
  const url = URL.createObjectURL(new Blob([file.content], { type: file.mime }));
  save(url, file.name);
  return h("a", { class: "button", href: url, download: file.name }, `↓ ${file.name}`);
}

const EVENTS = {
  delta({ text }) {
    (paragraph ??= add(h("div", { class: "said streaming" }))).append(text);
  },
  text({ tree }) {
    paragraph?.remove();
    paragraph = null;
    add(h("div", { class: "said" }, fromTree(tree)));
  },
  tool({ id, name, arguments: given }) {
    const status = h("span", { class: "muted" });
    const summary = h("summary", {}, t(`tool.${name}`), " ", h("code", {}, name), " ", status);
    badges.set(id, { status, element: add(h("details", { class: "tool running" }, summary, h("pre", {}, JSON.stringify(given, null, 2)))) });
  },
  progress({ id, status }) {
    if (badges.has(id)) fill(badges.get(id).status, status);
  },
  result({ id, failed, tree, image, file, link, warnings: warned }) {
    const { element, status } = badges.get(id);
    fill(status, failed && t("failed"));
    element.classList.replace("running", failed ? "failed" : "finished");
    element.append(h("div", { class: "said" }, fromTree(tree)));
    warnings(warned).forEach(add);
    if (image) add(picture(image, t("chart")));
    else if (file) add(h("p", {}, offerFile(file)));
    else if (link) add(h("p", {}, h("a", { class: "button", href: link }, `↓ ${link.split("/").pop()}`)));
  },
  notice: ({ code }) => add(h("p", { class: "notice" }, t(`chat.${code}`))),
  error: ({ code }) => fail(code),
  done({ stopped }) {
    if (stopped) add(h("p", { class: "muted" }, t("stopped")));
    setPending(null);
  },
};

function send(event) {
  if (!socket) {
    socket = new WebSocket(`${location.origin.replace("http", "ws")}/chat`);
    socket.onmessage = ({ data }) => {
      const received = JSON.parse(data);
      EVENTS[received.type](received);
    };
    socket.onclose = () => {
      socket = null;
      fail("dropped");
    };
  }
  const deliver = () => socket.send(JSON.stringify(event));
  if (socket.readyState === WebSocket.OPEN) deliver();
  else socket.addEventListener("open", deliver, { once: true });
}

function ask(question) {
  if (pending || !question.trim()) return;
  examples.hidden = true;
  box.value = "";
  add(h("p", { class: "asked" }, question));
  setPending(question);
  send({ type: "message", text: question, language: language() });
}

action.addEventListener("click", () => (pending ? send({ type: "stop" }) : ask(box.value)));
box.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  ask(box.value);
});

export function chatView({ chat_chars: chatChars }) {
  Object.assign(box, { maxLength: chatChars, placeholder: t("question"), ariaLabel: t("question") });
  fill(action, t(pending ? "stop" : "send"));
  fill(examples, t("examples").map((question) => h("button", { onclick: () => ask(question) }, question)));
  return h("div", { class: "chat" }, h("h1", {}, t("chatTitle")), h("p", { class: "muted" }, t("chatLead")), examples, log, h("div", { class: "composer" }, box, action));
}
