import { button } from "../frame/controls.js";
import { save } from "../frame/dom.js";
import { t } from "../texts/index.js";
import { picture } from "./vega.js";

/** @type {(spec: Spec, name: string) => import("../frame/dom.js").Content} */
export function saveButtons(spec, name) {
  const small = { class: "small" };
  const json = () => new Blob([JSON.stringify(spec)], { type: "application/json" });
  return [
    button(t("saveAs", "PNG"), async () => save(await picture(spec, "png"), `${name}.png`), small),
    button(t("saveAs", "SVG"), async () => save(await picture(spec, "svg"), `${name}.svg`), small),
    button("Vega-Lite", () => save(json(), `${name}.vl.json`), small),
  ];
}
