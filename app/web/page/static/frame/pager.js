import { number } from "../texts/formats.js";
import { t } from "../texts/index.js";
import { button } from "./controls.js";
import { h } from "./dom.js";
import { change } from "./route.js";

/**
 * A button that leads nowhere stays, so that it keeps the focus.
 * @param {{ offset: number, total: number, page_size: number }} page
 * @param {() => void} [turned]
 */
export function pager({ offset, total, page_size: size }, turned) {
  /** @type {(id: "previous" | "next", to: number, isThere: boolean) => import("./dom.js").Content} */
  const step = (id, to, isThere) => {
    const turn = () => {
      if (!isThere) return;
      change({ offset: to });
      turned?.();
    };
    return total > size && button(t(id), turn, { id, "aria-disabled": String(!isThere) });
  };
  const range = t("range", number(offset + 1), number(Math.min(total, offset + size)), number(total));
  return (
    total > 0 &&
    h(
      "nav",
      { class: "pager", "aria-label": t("pages") },
      step("previous", Math.max(0, offset - size), offset > 0),
      h("span", { role: "status" }, range),
      step("next", offset + size, offset + size < total),
    )
  );
}
