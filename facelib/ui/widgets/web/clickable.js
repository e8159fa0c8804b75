// A picture that reports where it was clicked, as shares of its width and height.

export default function ({ data, parentElement, setTriggerValue }) {
  const picture = parentElement.querySelector("img") ?? parentElement.appendChild(new Image());
  Object.assign(picture, { className: "clickable", src: data.picture, alt: data.description });
  picture.style.cssText = "display: block; width: 100%; border-radius: 0.5rem; cursor: crosshair";
  picture.onclick = (event) =>
    setTriggerValue("click", [event.offsetX / picture.clientWidth, event.offsetY / picture.clientHeight]);
}
