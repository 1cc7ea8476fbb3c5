import { useElementSize, useMediaQuery, useMergedRef } from "@mantine/hooks";
import type { Config, PlotlyHTMLElement, PlotRelayoutEvent } from "plotly.js";
import { use, useEffect, useEffectEvent, useRef } from "react";
import { loadPlotly, type Figure } from "./plotly";

export interface Window {
  x0?: number;
  x1?: number;
  y0?: number;
  y1?: number;
}

export interface PlotProps {
  figure: Figure;
  label: string;
  /** For a figure that the server draws afresh for each window. A double click asks for the whole figure. */
  onZoom?: (window: Window | null) => void;
}

// The mode bar is off, and with it Plotly's button that sends a chart to its cloud.
const CONFIG = { displayModeBar: false, showSendToCloud: false, showTips: false, showAxisRangeEntryBoxes: false };

export function Plot({ figure, label, onZoom }: PlotProps) {
  const Plotly = use(loadPlotly());
  const ref = useRef<HTMLDivElement>(null);
  const { ref: sized, width } = useElementSize();
  const touch = useMediaQuery("(pointer: coarse)");
  const drawing = useRef<Promise<unknown>>(null);
  const zoomable = onZoom !== undefined;
  const zoom = useEffectEvent((window: Window | null) => onZoom?.(window));

  useEffect(() => {
    const element = ref.current;
    if (!element || !width) return;
    const config: Partial<Config> = { ...CONFIG, doubleClick: zoomable ? false : "reset" };
    // Plotly writes into the layout that it is given, and the one in `figure` is cached.
    const layout = { ...structuredClone(figure.layout), width };
    // A finger on a figure should scroll the page.
    if (touch && !zoomable) layout.dragmode = false;
    drawing.current = Plotly.react(element, figure.data, layout, config);
    const plot = element as unknown as PlotlyHTMLElement;
    plot.removeAllListeners("plotly_relayout");
    plot.removeAllListeners("plotly_doubleclick");
    plot.on("plotly_relayout", (event) => movedAxes(event) && zoom(windowOf(plot)));
    plot.on("plotly_doubleclick", () => zoom(null));
  }, [Plotly, figure, touch, width, zoomable]);

  useEffect(() => {
    const element = ref.current;
    // Plotly fits the margins in later passes, which fail on an element that has been purged.
    return () => void drawing.current?.then(() => element && Plotly.purge(element));
  }, [Plotly]);

  return <div ref={useMergedRef(ref, sized)} role="img" aria-label={label} style={{ height: figure.layout.height }} />;
}

const movedAxes = (event: PlotRelayoutEvent) => Object.keys(event).some((key) => /^[xy]axis\.range/.test(key));

function windowOf({ layout }: PlotlyHTMLElement): Window {
  const [x0, x1] = (layout.xaxis.range ?? []) as number[];
  const [y0, y1] = (layout.yaxis.range ?? []) as number[];
  return { x0, x1, y0, y1 };
}
