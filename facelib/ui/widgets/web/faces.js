// A photo with a button on each face. Labels are a user's text, so they only ever go into `textContent`.

const CROWD = 8; // With more faces than this, labels take their short form.

function element(tag, className, parent) {
  return parent.appendChild(Object.assign(document.createElement(tag), { className }));
}

function overlap(a, b) {
  const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
  const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
  return Math.max(across, 0) * Math.max(down, 0);
}

// Each label goes below or above its box, wherever it hides least of the other labels and faces.
function arrange(frame) {
  const edge = frame.getBoundingClientRect();
  const buttons = [...frame.querySelectorAll("button")];
  const boxes = buttons.map((button) => button.getBoundingClientRect());
  const taken = [];
  buttons.forEach((button, index) => {
    const label = button.firstChild;
    label.style.maxWidth = `${Math.max(2 * boxes[index].width, 0.3 * edge.width)}px`;
    const [box, { width, height }] = [boxes[index], label.getBoundingClientRect()];
    const lefts = [box.left + (box.width - width) / 2, box.left, box.right - width];
    const places = [box.bottom, box.top - height].flatMap((y) =>
      lefts.map((x) => {
        const left = Math.max(edge.left, Math.min(x, edge.right - width));
        const top = Math.max(edge.top, Math.min(y, edge.bottom - height));
        return new DOMRect(left, top, width, height);
      }),
    );
    const hidden = (place, others) => others.reduce((sum, other) => sum + overlap(place, other), 0);
    const cost = (place) => 5 * hidden(place, taken) + hidden(place, boxes);
    const best = places.reduce((a, b) => (cost(b) < cost(a) - 1 ? b : a));
    label.style.translate = `${best.left - box.left}px ${best.top - box.top}px`;
    taken.push(best);
  });
}

export default function ({ data, parentElement, setTriggerValue }) {
  const frame = parentElement.querySelector(".faces") ?? element("div", "faces", parentElement);
  const picture = frame.querySelector("img") ?? element("img", "", frame);
  Object.assign(picture, { src: data.picture, alt: `A photo of ${data.faces.length} faces` });
  frame.style.setProperty("--aspect", data.aspect);

  const buttons = [...frame.querySelectorAll("button")]; // They are used again, and so keep the focus.
  buttons.slice(data.faces.length).forEach((button) => button.remove());
  data.faces.forEach(({ box, label, short, tone }, index) => {
    const button = buttons[index] ?? element("button", "", frame);
    const [left, top, width, height] = box.map((share) => `${100 * share}%`);
    Object.assign(button.style, { left, top, width, height });
    Object.assign(button, { className: tone, title: `Face ${index + 1}: ${label}` });
    button.ariaLabel = button.title;
    button.ariaPressed = index + 1 === data.chosen;
    button.onclick = () => setTriggerValue("click", index + 1);
    (button.firstChild ?? element("bdi", "", button)).textContent = data.faces.length > CROWD ? short : label;
  });
  arrange(frame);
  const observer = new ResizeObserver(() => arrange(frame));
  observer.observe(frame);
  return () => observer.disconnect();
}
