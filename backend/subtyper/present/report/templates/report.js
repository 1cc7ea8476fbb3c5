// showSendToCloud: by default Plotly offers a button that uploads the figure's data.
const config = { responsive: true, displaylogo: false, showSendToCloud: false, modeBarButtons: [["zoom2d", "pan2d", "resetScale2d"]] };

async function drawFigures() {
  for (const figure of document.querySelectorAll("figure")) {
    const plot = figure.querySelector(".plot");
    const { data, layout } = JSON.parse(figure.querySelector("script").textContent);
    await Plotly.newPlot(plot, data, layout, config);
    for (const button of figure.querySelectorAll("button")) {
      const { format } = button.dataset;
      const image = { format, filename: figure.dataset.name, scale: format === "png" ? 3 : 1 };
      button.onclick = () => Plotly.downloadImage(plot, { ...image, width: plot.clientWidth, height: plot.clientHeight });
    }
    await new Promise((resume) => setTimeout(resume)); // lets the reader start on the first figure
  }
  document.body.dataset.drawn = "true";
}

drawFigures();
