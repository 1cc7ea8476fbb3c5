import { saveFile } from "../api/client";
import { loadPlotly, type Figure } from "./plotly";

export type Format = "svg" | "png";

/** Three times a screen's 96 dots to the inch is about the 300 that journals ask for. */
const PRINT_SCALE = 3;
/** For a figure that sets no width of its own. */
const USUAL_WIDTH = 900;

/** Draws a figure off the screen, at its own size, and saves it under the name that the server gave it. */
export async function saveImage({ data, layout }: Figure, format: Format, title: string) {
  const size = { width: layout.width ?? USUAL_WIDTH, height: layout.height ?? null };
  const scale = format === "png" ? PRINT_SCALE : 1;
  const url = await (await loadPlotly()).toImage({ data, layout }, { format, scale, ...size });
  const content = url.slice(url.indexOf(",") + 1);
  const image =
    format === "png"
      ? Uint8Array.from(atob(content), (byte) => byte.charCodeAt(0))
      : await sharpened(decodeURIComponent(content));
  saveFile(`${layout.meta?.filename ?? title}.${format}`, new Blob([image]));
}

/** Plotly writes a heatmap as a bitmap of one pixel a cell, which most programs smear. This gives each cell many. */
async function sharpened(svg: string): Promise<string> {
  // As text: parsing it would trip the page's content policy, which allows no inline styles.
  for (const [tag] of svg.matchAll(/<image [^>]*>/g)) {
    const attribute = (name: string) => new RegExp(`[ :]${name}="([^"]*)"`).exec(tag)?.[1] ?? "";
    const bitmap = Object.assign(new Image(), { src: attribute("href") });
    await bitmap.decode();
    const enlarged = (side: "width" | "height") =>
      bitmap[side] * Math.ceil((PRINT_SCALE * Number(attribute(side))) / bitmap[side]);
    const canvas = Object.assign(document.createElement("canvas"), {
      width: enlarged("width"),
      height: enlarged("height"),
    });
    const brush = canvas.getContext("2d")!;
    brush.imageSmoothingEnabled = false;
    brush.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
    svg = svg.replace(tag, tag.replace(bitmap.src, canvas.toDataURL()));
  }
  return svg;
}
