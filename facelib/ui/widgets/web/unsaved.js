// While this is on the page, the browser asks before it reloads or closes the tab.

const ask = (event) => event.preventDefault();

export default function () {
  addEventListener("beforeunload", ask);
  return () => removeEventListener("beforeunload", ask);
}
