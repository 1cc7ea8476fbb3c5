import type { Data, Layout } from "plotly.js";

export interface Figure {
  data: Data[];
  layout: Partial<Layout> & { meta?: { filename?: string } };
}

let loading: Promise<typeof import("plotly.js")> | undefined;

/** Plotly is most of the page's weight, so it is fetched only when an analysis is opened. */
export const loadPlotly = () => (loading ??= import("plotly.js-cartesian-dist-min").then((module) => module.default));
