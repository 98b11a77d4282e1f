// Unpack the data, draw every section, and draw again whenever the page changes width.

async function main() {
  byId("trouble").hidden = true;
  const arrays = Object.entries(report.packed);
  await Promise.all(arrays.map(async ([name, array]) => (packed[name] = await unpack(array))));
  const sections = [setUpOverview(), setUpExplore(), setUpWatch(), setUpTrust()];
  setUpSearch();
  setUpExport();

  const page = document.querySelector("main");
  let drawnFor;
  function draw() {
    const size = `${page.clientWidth} ${byId("scroller").clientHeight} ${devicePixelRatio}`;
    if (size !== drawnFor) for (const drawSection of sections) drawSection();
    drawnFor = size;
  }
  draw();
  addEventListener("resize", draw);
  matchMedia("print").addEventListener("change", draw);
  addEventListener("scroll", () => (byId("tip").hidden = true), { capture: true, passive: true });
  page.setAttribute("aria-busy", false);
}

main().catch((error) => {
  byId("trouble").hidden = false;
  throw error;
});
