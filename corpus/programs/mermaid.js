// Writes a graph in Mermaid's syntax, and draws it.
import { show } from "./_svg.js";

const BRACKETS = {
  box: ["[", "]"],
  round: ["([", "])"],
  decision: ["{", "}"],
  store: ["[(", ")]"],
};
const LIGHT_THEMES = ["default", "neutral", "forest"];

export default async function ({ graph, look, variant }) {
  window.mermaid.initialize({
    startOnLoad: false,
    theme: look.dark ? "dark" : LIGHT_THEMES[variant % LIGHT_THEMES.length],
    fontFamily: look.font,
    themeVariables: { fontFamily: look.font },
    sequence: { mirrorActors: variant % 2 === 0 },
  });
  const names = Object.keys(graph.nodes);
  const write = { sequence, state }[graph.type] ?? flowchart;
  const lines = write(graph, (name) => `n${names.indexOf(name)}`);
  show((await window.mermaid.render("drawing", lines.join("\n"))).svg);
}

function flowchart({ nodes, edges, sideways, group }, id) {
  return [
    `flowchart ${sideways ? "LR" : "TD"}`,
    ...Object.entries(nodes).map(([name, shape]) => id(name) + BRACKETS[shape].join(`"${name}"`)),
    ...(group ? [`subgraph frame ["${group[0]}"]`, ...group[1].map(id), "end"] : []),
    ...edges.map(([from, to, label]) => `${id(from)} -->${label && `|${label}|`} ${id(to)}`),
  ];
}

function state({ edges, sideways }) {
  return [
    "stateDiagram-v2",
    `direction ${sideways ? "LR" : "TB"}`,
    ...edges.map(([from, to, label]) => `${from} --> ${to}: ${label}`),
  ];
}

function sequence({ nodes, edges }, id) {
  // A message back to the last sender is a reply, and so dashed.
  const arrow = (i) => (edges[i][1] === edges[i - 1]?.[0] ? "-->>" : "->>");
  return [
    "sequenceDiagram",
    ...Object.keys(nodes).map((name) => `participant ${id(name)} as ${name}`),
    ...edges.map(([from, to, label], i) => `${id(from)}${arrow(i)}${id(to)}: ${label}`),
  ];
}
