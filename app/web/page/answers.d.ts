// What the page's calls answer: the views of `views.py` and `calls/`.

type Cell = string | number | boolean | null;
type Names = Record<string, Record<string, string>>;
type Box = [west: number, south: number, east: number, north: number];
type Geometry = { type: string; coordinates?: unknown[]; geometries?: Geometry[] };
type District = [name: string, lon: number, lat: number, outline: Geometry];
type Tree = string | { tag: string; href?: string; children: Tree[] };

interface Ref {
  dataset_id: string;
  resource_id?: string;
  table?: string;
  years?: number[];
  bbox?: Box;
}
interface Condition {
  values?: (string | null)[];
  least?: string;
  most?: string;
}
interface Near {
  lon: number;
  lat: number;
  metres: number;
  name?: string;
}
interface RowSelection {
  find: string;
  where: Record<string, Condition>;
  near: Near | null;
}
interface Drawing {
  kind: string;
  x: string;
  y?: string | null;
  color?: string | null;
  title?: string | null;
  subtitle?: string | null;
  classes?: number | null;
  labels?: string | null;
  trend?: boolean;
  most_bars?: number | null;
}
interface Said {
  text: string;
  weight: "warning" | "note" | "detail";
  fix: { sql: string; table: string; resource_id: string } | null;
  alias: string;
}
interface Heading {
  name: string;
  label: string;
  unit: string;
  type: "text" | "integer" | "number" | "date" | "timestamp" | "time" | "boolean";
  role: string;
  is_helper: boolean;
  description: string;
}
interface Grid {
  columns: Heading[];
  rows: Cell[][];
  names: Names;
  total: number;
  distances?: number[] | null;
}
interface Summary {
  name: string;
  title: string;
  author: string;
  period: string;
  formats: string[];
  readable: boolean;
}
interface Hit {
  dataset: Summary;
  match: string;
  can_answer: boolean;
  availability: string;
  description: string;
  years: Summary[];
}
interface Choice {
  chosen: string;
  options: [value: string, label: string, group: string][];
}
interface TooltipLine {
  field: string;
  end?: string;
  label: string;
  form: "text" | "number" | "share" | "month" | "date" | "timestamp";
}
interface Spec {
  vconcat: [{ width: number; height: number; title?: object }];
  config: Record<string, object>;
  usermeta: {
    title: string;
    subtitle: string;
    footer: string[];
    language: string;
    layout: "plot" | "ranking" | "round" | "map";
    tooltip: TooltipLine[];
  };
}

interface Answers {
  about: { url: string; demo: boolean; chat: boolean; chat_chars: number; tiles: string | null; tiles_credit: string };
  search: {
    total: number;
    offset: number;
    hits: Hit[];
    page_size: number;
    facets: Record<string, [value: string, count: number][]>;
    also: string[];
    suggestions: string[];
    said: Said[];
  };
  dataset: {
    dataset: Summary;
    description: string;
    licence: string;
    modified: string;
    tags: string[];
    page: string;
    resources: { id: string; name: string; format: string; url: string; readable: boolean }[];
    wfs_twin: Summary | null;
    stand_in: Summary | null;
    years: [number, number] | null;
    said: Said[];
  };
  places: { places: [label: string, lon: number, lat: number, isPoint: boolean][]; is_clear: boolean };
  table: {
    name: string;
    title: string;
    resource: string;
    is_large: boolean;
    has_geometry: boolean;
    columns: Heading[];
    siblings: [name: string, about: string][];
    years: [number, number] | null;
    said: Said[];
  };
  rows: Grid & { unfiltered: number; offset: number; page_size: number };
  rows_at: Answers["rows"];
  values: { values: [value: string | null, name: string, count: number][]; distinct: number; least: Cell; most: Cell };
  features: {
    features: { total: number; unplaced: number; is_thinned: boolean; extent: Box; dots: number[]; shapes: Geometry[] };
    at_source: number;
  };
  districts: District[];
  schema: {
    columns: {
      heading: Heading;
      gaps: number;
      distinct: number;
      least: Cell;
      most: Cell;
      mean: number | null;
      commonest: [string, number][];
      meaning: string;
    }[];
    starter_sql: string;
  };
  ask: {
    choices: Record<"measure" | "how" | "by" | "split" | "per" | "kind", Choice>;
    pins: { column: string; label: string; choice: Choice }[];
    sql: string;
    tables: Record<string, Ref>;
    drawing: Drawing | null;
    said: Said[];
  };
  result: Result | Mistake;
  chart: { spec: Spec; name: string; said: Said[] };
  linked_spec: Spec;
  download: { link: string; said: Said[] };
  download_result: Answers["download"];
}
interface Result extends Grid {
  geometries: string[];
  drawing: Drawing | null;
  said: Said[];
}
interface Mistake {
  mistake: string;
  parts: [before: string, mistake: string, after: string];
  corrected: string;
}
