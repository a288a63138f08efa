// The address holds the whole view, so that every view can be shared.
import { h } from "./dom.js";

export const current = () => Object.fromEntries(new URLSearchParams(location.search));

function address(state) {
  const kept = Object.entries({ ...state, lang: state.lang ?? current().lang }).filter(([, value]) => value);
  return kept.length ? `/?${new URLSearchParams(kept)}` : "/";
}

export function go(state) {
  history.pushState(null, "", address(state));
  dispatchEvent(new Event("popstate"));
}

// Records a change that the view has already shown.
export function remember(changes) {
  history.replaceState(null, "", address({ ...current(), ...changes }));
}

export function link(state, attributes, ...children) {
  const onclick = (event) => {
    if (event.metaKey || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    go(state);
  };
  return h("a", { href: address(state), onclick, ...attributes }, children);
}
