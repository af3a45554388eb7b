const performances = selectAll(".sheet")
  .map(readSteps)
  .filter((steps) => steps.length > 0);
if (performances.length > 0) new Player(performances);

/** @param {number} [width] Of a picture on paper, which can't be measured before it is printed. */
function drawStills(width) {
  for (const still of selectAll(".still")) {
    const picture = readPicture(still);
    const measures = still.matches(".stack") ? { apart: true, cardWidth: width || innerWidth < 600 ? 46 : 72 } : {};
    if (picture) drawStill(still, picture, width ? { cardWidth: 46, ...measures, width } : measures);
  }
}

const paper = matchMedia("print");

function drawForPaper() {
  drawStills(DIAGRAM.setUp.width);
  prepareForPaper(performances.flat());
}

function drawForMedium() {
  if (paper.matches) drawForPaper();
  else drawStills();
}

drawForMedium();
paper.addEventListener("change", drawForMedium);
addEventListener("resize", drawForMedium);
addEventListener("beforeprint", drawForPaper);
addEventListener("afterprint", drawForMedium);
