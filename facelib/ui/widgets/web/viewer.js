// Draws a plotly scene on a div that outlives Streamlit's reruns, and keeps the view that the user chose.

function loadPlotly(address) {
  window.facelibPlotly ??= new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: address, onerror: reject });
    const others = window.Plotly; // Streamlit's own charts may have put theirs here.
    script.onload = () => {
      resolve(window.Plotly);
      window.Plotly = others;
    };
    document.head.append(script);
  });
  return window.facelibPlotly;
}

const CONFIG = { responsive: true, displayModeBar: false, showSendToCloud: false };

// Plotly takes every finger for a drag, so two of them are kept from it, until the last one lifts.
function zoomOnPinch(view) {
  let pinching = false;
  let gap = 0;
  const touched = (event) => {
    const [a, b] = event.touches;
    pinching = Boolean(b) || (pinching && Boolean(a));
    const before = gap;
    gap = b ? Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) : 0;
    if (!pinching) return;
    event.stopPropagation();
    if (event.cancelable) event.preventDefault();
    const plot = view._fullLayout?.scene?._scene?.glplot;
    if (!plot || !before || !gap) return;
    const sides = Object.entries(plot.getAspectratio());
    plot.setAspectratio(Object.fromEntries(sides.map(([axis, side]) => [axis, (side * gap) / before])));
  };
  for (const kind of ["touchstart", "touchmove", "touchend", "touchcancel"]) {
    view.addEventListener(kind, touched, { capture: true, passive: false });
  }
}

function resetButton(view) {
  const button = Object.assign(document.createElement("button"), { textContent: "Reset the view" });
  button.onclick = async () => {
    const Plotly = await window.facelibPlotly;
    const figure = JSON.parse(view.shown);
    Plotly.newPlot(view, figure.data, figure.layout, CONFIG);
  };
  return button;
}

function newView(parent) {
  const view = Object.assign(document.createElement("div"), { className: "viewer" });
  view.style.cssText = "width: 100%; aspect-ratio: 1.15; border-radius: 0.5rem; overflow: hidden";
  // The wheel scrolls the page. With Ctrl, which is also how a pinch arrives, it zooms.
  view.addEventListener("wheel", (event) => event.ctrlKey || event.stopPropagation(), { capture: true });
  zoomOnPinch(view);
  const frame = Object.assign(document.createElement("div"), { className: "viewer-frame" });
  frame.append(view, resetButton(view));
  parent.append(frame);
  return view;
}

export default function ({ data, parentElement }) {
  const view = parentElement.querySelector(".viewer") ?? newView(parentElement);
  view.style.maxHeight = `${data.height}px`;
  loadPlotly(data.plotly).then((Plotly) => {
    if (view.shown === data.figure) return;
    const figure = JSON.parse(data.figure);
    const scene = view._fullLayout?.scene?._scene;
    if (scene) {
      figure.layout.scene.camera = scene.getCamera();
      figure.layout.scene.aspectratio = scene.glplot.getAspectratio(); // An orthographic view's zoom.
    }
    view.shown = data.figure;
    Plotly.react(view, figure.data, figure.layout, CONFIG);
  });
  // A browser allows only a few WebGL views, so one that has left the page gives its own back.
  return () => setTimeout(() => view.isConnected || window.facelibPlotly.then((Plotly) => Plotly.purge(view)));
}
