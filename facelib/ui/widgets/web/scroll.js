// Keeps the cell in use in the address, after the #, and brings a cell into view when it is asked for.

const CELL = "[class*=st-key-cell-]";
const PAGE = "[data-testid=stMainBlockContainer]";

const keyed = (key) => `.st-key-${CSS.escape(key)}`;
const cellInAddress = () => location.hash.length > 1 && keyed(`cell-${location.hash.slice(1)}`);

function cellOfSettings() {
  const controls = [...new URLSearchParams(location.search).keys()].map(keyed);
  return controls.length > 0 && `${CELL}:has(${controls.join()})`;
}

function noteCell(element) {
  const name = element.closest(CELL)?.className.match(/st-key-cell-(\w+)/)[1];
  const hash = name ? `#${name}` : "";
  if (hash !== location.hash) history.replaceState(history.state, "", location.pathname + location.search + hash);
}

function show(target) {
  target.scrollIntoView({ block: "start" });
  // On a short screen, a cell's figure or a page's answer matters more than its heading.
  const wanted = target.matches(CELL)
    ? (target.querySelector("table") ?? target.querySelector(".pictures, .viewer, .js-plotly-plot"))
    : target.querySelector(".verdict");
  wanted?.scrollIntoView({ block: "nearest" });
  noteCell(target);
}

// Holds the target in view until the page above it has finished growing, or the user takes over.
function scrollTo(selector) {
  clearInterval(window.facelibScroll.timer);
  if (!selector) return;
  let quiet = 0;
  window.facelibScroll.timer = setInterval(() => {
    const target = document.querySelector(selector);
    if (target) show(target);
    quiet = target && document.querySelector("[data-test-script-state=notRunning]") ? quiet + 1 : 0;
    if (quiet > 6) scrollTo(null);
  }, 100);
}

function followUser() {
  // Streamlit makes a history entry of every change of the query. Only another page deserves one.
  const push = history.pushState.bind(history);
  history.pushState = (state, title, address) => {
    const next = new URL(address ?? location.href, location.href);
    if (next.pathname !== location.pathname) return push(state, title, address);
    history.replaceState(state, title, next.pathname + next.search + (next.hash || location.hash));
  };
  addEventListener("popstate", () => scrollTo(cellInAddress()));
  addEventListener("wheel", () => scrollTo(null), { capture: true, passive: true });
  const used = ({ target }) => {
    scrollTo(null);
    if (target.closest?.(PAGE) && !target.closest(".st-key-tour-bar, a")) noteCell(target);
  };
  for (const kind of ["pointerdown", "keydown"]) addEventListener(kind, used, { capture: true });
}

export default function ({ data }) {
  const asked = data.turn && (data.cell ? keyed(`cell-${data.cell}`) : PAGE);
  if (!window.facelibScroll) {
    window.facelibScroll = { turn: data.turn };
    followUser();
    scrollTo(cellInAddress() || asked || cellOfSettings());
  } else if (asked && data.turn !== window.facelibScroll.turn) {
    window.facelibScroll.turn = data.turn;
    scrollTo(asked);
  }
}
