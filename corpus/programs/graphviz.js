// Lays a graph out with dot, and draws it.
import { show } from "./_svg.js";

const SHAPES = { box: "box", round: "ellipse", decision: "diamond", store: "cylinder" };

export default async function ({ graph, look, fill, variant }) {
  // Graphviz cannot measure the page's fonts. It lays out for Helvetica, with room to spare.
  const pen = { fontname: "Helvetica", fontcolor: look.ink, color: look.muted };
  const [title, members] = graph.group ?? [];
  const dot = {
    graphAttributes: {
      ...pen,
      bgcolor: "transparent",
      pad: 0.2,
      rankdir: graph.sideways ? "LR" : "TB",
      splines: variant === 0 ? "polyline" : "spline",
    },
    nodeAttributes: { ...pen, fillcolor: fill, style: variant % 2 ? "filled" : "solid" },
    edgeAttributes: { ...pen, fontsize: 12, arrowhead: variant === 5 ? "vee" : "normal" },
    nodes: Object.entries(graph.nodes).map(([name, shape]) => ({
      name,
      attributes: { shape: SHAPES[shape] },
    })),
    edges: graph.edges.map(([tail, head, label]) => ({
      tail,
      head,
      attributes: label ? { label: ` ${label} ` } : {},
    })),
    subgraphs: graph.group
      ? [{ name: "cluster", graphAttributes: { label: title }, nodes: members.map(asNode) }]
      : [],
  };
  show((await window.Viz.instance()).renderSVGElement(dot).outerHTML);
  for (const text of document.querySelectorAll("#diagram text")) text.style.fontFamily = look.font;
}

const asNode = (name) => ({ name });
