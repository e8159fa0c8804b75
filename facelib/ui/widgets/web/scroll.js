// Brings a cell into view, and keeps it there until the page above it has finished growing.

function show(target) {
  target.scrollIntoView({ block: "start" });
  // On a short screen, a cell's figure or a page's answer matters more than its heading.
  const wanted = target.matches("[class*=st-key-cell-]")
    ? (target.querySelector("table") ?? target.querySelector(".pictures, .viewer, .js-plotly-plot"))
    : target.querySelector(".verdict");
  wanted?.scrollIntoView({ block: "nearest" });
}

export default function ({ data }) {
  if (window.facelibScrolled === data.turn) return;
  window.facelibScrolled = data.turn;
  let quiet = 0;
  const stop = () => clearInterval(timer);
  const timer = setInterval(() => {
    const target = document.querySelector(data.target);
    if (target) show(target);
    quiet = target && document.querySelector("[data-test-script-state=notRunning]") ? quiet + 1 : 0;
    if (quiet > 6 || window.facelibScrolled !== data.turn) stop();
  }, 100);
  for (const kind of ["wheel", "pointerdown", "keydown"]) addEventListener(kind, stop, { once: true });
}
