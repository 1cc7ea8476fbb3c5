// showSendToCloud: by default Plotly offers a button that uploads the figure's data.
const config = { responsive: true, displaylogo: false, showSendToCloud: false, modeBarButtons: [["zoom2d", "pan2d", "resetScale2d"]] };
const PRINT_SCALE = 4; // 384 dots to the inch

// Plotly saves a heatmap as a bitmap of one pixel a cell, which many programs blur. Each cell gets whole pixels instead.
async function sharpened(text) {
  const svg = new DOMParser().parseFromString(text, "image/svg+xml");
  for (const element of svg.querySelectorAll("image")) {
    const bitmap = Object.assign(new Image(), { src: element.getAttribute("xlink:href") });
    await bitmap.decode();
    const enlarged = (side) => bitmap[side] * Math.ceil((PRINT_SCALE * element[side].baseVal.value) / bitmap[side]);
    const canvas = Object.assign(document.createElement("canvas"), { width: enlarged("width"), height: enlarged("height") });
    Object.assign(canvas.getContext("2d"), { imageSmoothingEnabled: false }).drawImage(bitmap, 0, 0, canvas.width, canvas.height);
    element.setAttribute("xlink:href", canvas.toDataURL());
  }
  return new XMLSerializer().serializeToString(svg);
}

// At the figure's own size, whatever the window's.
async function save(figure, format) {
  const { width, height, meta } = figure.layout;
  const image = await Plotly.toImage(figure, { format, width, height, scale: format === "png" ? PRINT_SCALE : 1, imageDataOnly: format === "svg" });
  const href = format === "svg" ? URL.createObjectURL(new Blob([await sharpened(image)], { type: "image/svg+xml" })) : image;
  Object.assign(document.createElement("a"), { href, download: `${meta.filename}.${format}` }).click();
}

// Here a figure takes the width that there is, so the longest names of rows are cut short.
function forTheScreen({ width, ...layout }) {
  const shortened = (name) => name.replace(/^((?:&[#\w]+;|[^&<]){50})[^<]{2,}$/u, "$1…");
  if (layout.yaxis?.ticktext) layout.yaxis.ticktext = layout.yaxis.ticktext.map(shortened);
  return layout;
}

async function drawFigures() {
  for (const figure of document.querySelectorAll("figure")) {
    const plot = figure.querySelector(".plot");
    const read = () => JSON.parse(figure.querySelector("script").textContent);
    const { data, layout } = read();
    await Plotly.newPlot(plot, data, forTheScreen(layout), config);
    for (const button of figure.querySelectorAll("button")) button.onclick = () => save(read(), button.dataset.format);
    await new Promise((resume) => setTimeout(resume)); // lets the reader start on the first figure
  }
  document.body.dataset.drawn = "true";
}

drawFigures();
