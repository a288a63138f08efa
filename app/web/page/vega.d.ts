// As much of Vega as the page uses. `/vega.js` defines it.

interface SceneItem {
  x?: number;
  y?: number;
  datum?: Record<string, Cell>;
  bounds: { x1: number; y1: number; x2: number; y2: number };
  items?: SceneMark[];
  _svg?: Element;
}
interface SceneMark {
  name?: string;
  marktype: string;
  items: SceneItem[];
}
interface VegaView {
  scenegraph(): { root: SceneMark };
  toSVG(): Promise<string>;
  toCanvas(scale: number): Promise<HTMLCanvasElement>;
  finalize(): void;
}
interface Window {
  vegaEmbed?: (element: Element, spec: object, options: object) => Promise<{ view: VegaView }>;
}
