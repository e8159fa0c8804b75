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

function newView(parent) {
  const view = Object.assign(document.createElement("div"), { className: "viewer" });
  view.style.cssText = "width: 100%; aspect-ratio: 1.15; border-radius: 0.5rem; overflow: hidden";
  // The wheel scrolls the page. With Ctrl, which is also how a pinch arrives, it zooms.
  view.addEventListener("wheel", (event) => event.ctrlKey || event.stopPropagation(), { capture: true });
  return parent.appendChild(view);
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
    const config = { responsive: true, displayModeBar: false, showSendToCloud: false };
    Plotly.react(view, figure.data, figure.layout, config);
  });
  // A browser allows only a few WebGL views, so one that has left the page gives its own back.
  return () => setTimeout(() => view.isConnected || window.facelibPlotly.then((Plotly) => Plotly.purge(view)));
}
