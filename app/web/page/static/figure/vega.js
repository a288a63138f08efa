// Runs a spec in the same Vega that draws the server's PNGs.

/** @type {Promise<unknown> | undefined} */
let loaded;

/** @type {(element: Element, spec: object) => Promise<VegaView>} */
export async function embed(element, spec) {
  const script = "/vega.js";
  // A browser remembers that an import failed, so the next try needs another address.
  loaded = window.vegaEmbed ? loaded : (loaded?.catch(() => import(`${script}?${Date.now()}`)) ?? import(script));
  await loaded;
  // Vega empties its element by innerHTML, which the page's policy forbids.
  Object.defineProperty(element, "innerHTML", { set: () => element.replaceChildren() });
  // `ast` interprets expressions, which would otherwise need eval.
  const options = {
    mode: "vega-lite",
    renderer: "svg",
    ast: true,
    actions: false,
    defaultStyle: false,
    tooltip: false,
  };
  if (!window.vegaEmbed) throw new Error("Vega is missing");
  return (await window.vegaEmbed(element, structuredClone(spec), options)).view;
}

/** The chart as it is published: light, at its own size, with headline and source.
 * @type {(spec: Spec, format: "png" | "svg") => Promise<Blob>} */
export async function picture(spec, format) {
  const view = await embed(document.createElement("div"), spec);
  try {
    if (format === "svg") return new Blob([await view.toSVG()], { type: "image/svg+xml" });
    const canvas = await view.toCanvas(2);
    return await new Promise((resolve, reject) => canvas.toBlob((blob) => (blob ? resolve(blob) : reject())));
  } finally {
    view.finalize();
  }
}
