// Pointing, panning and zooming for every usage graph on the page that lacks them.
for (const graph of document.querySelectorAll(".live-graph:not([data-ready])")) {
  graph.setAttribute("data-ready", "");
  const svg = graph.querySelector("svg");
  const box = svg.viewBox.baseVal;
  const home = { x: box.x, y: box.y, width: box.width, height: box.height };

  const place = (event) => new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
  const rescale = () => svg.style.setProperty("--zoom", String(Math.sqrt(box.width / home.width)));
  const zoom = (factor, at = { x: box.x + box.width / 2, y: box.y + box.height / 2 }) => {
    factor = Math.min(Math.max(box.width * factor, home.width / 30), home.width * 2) / box.width;
    box.x = at.x - (at.x - box.x) * factor;
    box.y = at.y - (at.y - box.y) * factor;
    box.width *= factor;
    box.height *= factor;
    rescale();
  };

  let held = null;
  svg.onpointerdown = (event) => (held = place(event));
  svg.onpointerup = svg.onpointerleave = () => (held = null);
  svg.onpointermove = (event) => {
    if (!held) return;
    const now = place(event);
    box.x += held.x - now.x;
    box.y += held.y - now.y;
  };
  // A plain wheel keeps scrolling the page until the graph has been clicked.
  svg.onwheel = (event) => {
    if (!event.ctrlKey && document.activeElement !== svg) return;
    event.preventDefault();
    zoom(Math.exp(Math.sign(event.deltaY) / 5), place(event));
  };
  svg.onpointerover = ({ target }) => {
    if (!(target instanceof SVGElement && target.dataset.node)) return;
    svg.querySelector(".pointed")?.classList.remove("pointed");
    target.classList.add("pointed");
    for (const usage of graph.querySelectorAll(".usage")) {
      usage.toggleAttribute("hidden", usage.getAttribute("data-node") !== target.dataset.node);
    }
  };

  const [closer, further, reset] = graph.querySelectorAll("button");
  closer.onclick = () => zoom(0.7);
  further.onclick = () => zoom(1 / 0.7);
  reset.onclick = () => {
    Object.assign(box, home);
    rescale();
  };
}
