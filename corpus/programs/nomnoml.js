// Writes a graph in nomnoml's syntax, and draws it. Groups are left out, as no arrow can enter one.
import { show } from "./_svg.js";

const CLASSIFIERS = { box: "", round: "<state>", decision: "<choice>", store: "<database>" };

export default function ({ graph, look, fill, variant }) {
  const directives = {
    direction: graph.sideways ? "right" : "down",
    font: look.font.replaceAll('"', "'"),
    fill,
    stroke: look.ink,
    lineWidth: 1 + (variant % 3),
    fillArrows: variant % 2 === 0,
    edges: variant < 3 ? "rounded" : "hard",
    spacing: 60,
  };
  const source = [
    ...Object.entries(directives).map(([name, value]) => `#${name}: ${value}`),
    ...Object.entries(graph.nodes).map(([name, shape]) => `[${CLASSIFIERS[shape]}${name}]`),
    ...graph.edges.map(([from, to, label]) => `[${from}] ${label} -> [${to}]`),
  ];
  show(window.nomnoml.renderSvg(source.join("\n"), document));
}
