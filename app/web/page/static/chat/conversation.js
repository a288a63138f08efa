// The conversation and its socket. It outlives the view and a reload, and ends with the browser's tab.
import { save } from "../frame/dom.js";
import { redraw } from "../frame/redraw.js";
import { language } from "../texts/index.js";

/**
 * @typedef {{ name: string, mime: string, content: string }} ChatFile
 * @typedef {object} Entry Named as the server's events are.
 * @property {"asked" | "delta" | "text" | "tool" | "notice" | "error" | "stopped"} type
 * @property {string} [text]
 * @property {Tree[]} [tree]
 * @property {string} [code]
 * @property {string} [id]
 * @property {string} [name]
 * @property {object} [arguments]
 * @property {string} [status]
 * @property {boolean} [failed]
 * @property {string} [spec_link]
 * @property {string} [link]
 * @property {ChatFile | null} [file]
 * @property {string[]} [warnings]
 * @typedef {Omit<Entry, "type"> & { type: string, stopped?: boolean }} ChatEvent
 */

const STORED = "chat";
const MOST_EARLIER = 10;
// The server takes messages of 64 kB, and a character can take four bytes.
const MOST_EARLIER_CHARS = 10_000;

/** @type {{ entries: Entry[], draft: string, pending: string, answered: [string, string][] }} */
export const chat = { entries: [], draft: "", pending: "", answered: [] };
/** @type {WebSocket | null} */
let socket = null;

function store() {
  try {
    sessionStorage.setItem(STORED, JSON.stringify(chat));
  } catch {
    // Storage is full or switched off, which costs only the copy.
  }
}

function restore() {
  try {
    Object.assign(chat, JSON.parse(sessionStorage.getItem(STORED) ?? "{}"));
  } catch {
    // As above.
  }
  if (chat.pending) fail("dropped");
}

/** @param {string | undefined} code */
function fail(code) {
  chat.draft = [chat.pending, chat.draft].filter(Boolean).join("\n");
  chat.pending = "";
  chat.entries.push({ type: "error", code });
}

/** @param {ChatFile} file */
export const saveFile = (file) => save(new Blob([file.content], { type: file.mime }), file.name);

/** @param {ChatEvent} event */
function receive(event) {
  const { entries } = chat;
  const last = entries.at(-1);
  const { type, ...news } = event;
  if (type === "progress" || type === "result") {
    Object.assign(entries.findLast(({ id }) => id === event.id) ?? {}, { status: "" }, news);
    if (event.file) saveFile(event.file);
  } else if (type === "error") fail(event.code);
  else if (type === "done") {
    if (event.stopped) entries.push({ type: "stopped" });
    else chat.answered.push([chat.pending, entries.findLast((entry) => entry.type === "text")?.text ?? ""]);
    chat.pending = "";
  } else if (last?.type === "delta" && type === "delta") last.text += event.text ?? "";
  else if (last?.type === "delta" && type === "text") Object.assign(last, event);
  else entries.push(/** @type {Entry} */ (event));
}

function connect() {
  const own = new WebSocket(`${location.origin.replace("http", "ws")}/chat`);
  own.onmessage = ({ data }) => {
    receive(JSON.parse(data));
    redraw();
  };
  own.onclose = () => {
    socket = null;
    if (chat.pending) fail("dropped");
    redraw();
  };
  return own;
}

/** @param {object} event */
function send(event) {
  socket ??= connect();
  const own = socket;
  if (own.readyState === WebSocket.OPEN) own.send(JSON.stringify(event));
  else own.addEventListener("open", () => own.send(JSON.stringify(event)), { once: true });
}

/** For a new socket, whose end of the conversation is empty. */
function earlier() {
  const turns = chat.answered.slice(-MOST_EARLIER);
  while (JSON.stringify(turns).length > MOST_EARLIER_CHARS) turns.shift();
  return turns;
}

/** @param {string} question */
export function ask(question) {
  if (chat.pending || !question.trim()) return;
  Object.assign(chat, { pending: question, draft: "" });
  chat.entries.push({ type: "asked", text: question });
  send({ type: "message", text: question, language: language(), earlier: socket ? [] : earlier() });
  redraw();
}

export const stop = () => send({ type: "stop" });

export function startAfresh() {
  if (socket) Object.assign(socket, { onclose: null, onmessage: null }).close();
  socket = null;
  Object.assign(chat, { entries: [], pending: "", answered: [] });
  redraw();
}

restore();
addEventListener("pagehide", store);
addEventListener("visibilitychange", store);
