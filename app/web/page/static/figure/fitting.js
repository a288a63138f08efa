// Fits a published spec to a screen. Its headline and source become text around it, which wraps and can be read aloud.

const NARROW_PX = 560;
const TALLEST_MAP_PX = 600;
const LIGHT_INK = "#dfe2e6";
const DARK_PAPER = "#1d2024";
const DARK_TEXT = { labelColor: LIGHT_INK, titleColor: LIGHT_INK };
const DARK = {
  mark: { color: "#56B4E9" },
  text: { color: LIGHT_INK },
  axis: { ...DARK_TEXT, gridColor: "#363b42" },
  legend: DARK_TEXT,
  style: {
    land: { color: "#2a2e35", stroke: "#7c838d" },
    border: { color: "#9aa1ab" },
    blank: { color: "#4a4f57" },
    seam: { stroke: DARK_PAPER },
    halo: { stroke: DARK_PAPER },
    trend: { color: LIGHT_INK },
  },
};
/** @type {Record<string, string>} Those of the palette that would vanish. */
const ON_DARK = { "#000000": "#f2f2f2", "#332288": "#9184e8", "#0072B2": "#3d9bd6" };

/** @type {(spec: Spec, width: number, isDark: boolean) => object} */
export function fitted(spec, width, isDark) {
  const { layout } = spec.usermeta;
  const narrow = width < NARROW_PX;
  /** @type {(this: unknown, key: string, value: unknown) => unknown} */
  const recoloured = (key, value) => {
    if (isDark && key === "range" && Array.isArray(value)) return value.map((colour) => ON_DARK[colour] ?? colour);
    return isDark && key === "value" ? (ON_DARK[String(value)] ?? value) : value;
  };
  const { title: _source, ...chart } = JSON.parse(JSON.stringify(spec.vconcat[0]), recoloured);
  const heights = {
    ranking: chart.height,
    map: Math.min(TALLEST_MAP_PX, (width * chart.height) / chart.width),
    round: narrow ? 280 : chart.height,
    plot: narrow ? 260 : chart.height,
  };
  const onPhones = {
    legend: { orient: "bottom", columns: 2, labelLimit: width / 2 - 30, labelFontSize: 11, titleLimit: width },
    axis: { labelLimit: width * 0.42, labelFontSize: 11, titleLimit: layout === "ranking" ? width / 2 : 260 },
  };
  const config = { ...spec.config };
  for (const [part, own] of [...Object.entries(isDark ? DARK : {}), ...Object.entries(narrow ? onPhones : {})]) {
    config[part] = { ...config[part], ...own };
  }
  return {
    ...chart,
    width,
    height: heights[layout],
    autosize: { type: "fit-x", contains: "padding" },
    padding: 4,
    background: "transparent",
    params: [{ name: "narrow", value: narrow }],
    config,
  };
}
