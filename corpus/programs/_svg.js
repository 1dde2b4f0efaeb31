// Shows a library's SVG in #diagram, shrunk to fit but never much enlarged.
const MOST_ZOOM = 1.2;

export function show(markup) {
  const holder = document.getElementById("diagram");
  holder.innerHTML = markup;
  const svg = holder.querySelector("svg");
  const { width, height } = svg.viewBox.baseVal;
  const zoom = Math.min(holder.clientWidth / width, holder.clientHeight / height, MOST_ZOOM);
  Object.assign(svg.style, {
    width: `${width * zoom}px`,
    height: `${height * zoom}px`,
    maxWidth: "none",
  });
}
