// Draws a graph with Cytoscape.js.
const SHAPES = { box: "rectangle", round: "round-rectangle", decision: "diamond", store: "barrel" };
const FRAME = "frame";

export default async function ({ graph, look, fill, variant }) {
  const [title, members = []] = graph.group ?? [];
  const nodes = Object.entries(graph.nodes).map(([id, shape]) => ({
    id,
    label: id,
    shape: SHAPES[shape],
    height: shape === "decision" ? 76 : 40,
    parent: members.includes(id) ? FRAME : undefined,
  }));
  const frames = title ? [{ id: FRAME, label: title, shape: "rectangle", height: 0 }] : [];
  const edges = graph.edges.map(([source, target, label]) => ({ source, target, label }));
  const view = window.cytoscape({
    container: document.getElementById("diagram"),
    elements: [...frames, ...nodes, ...edges].map((data) => ({ data })),
    style: stylesheet(look, fill, variant),
    layout: {
      name: "dagre",
      rankDir: graph.sideways ? "LR" : "TB",
      rankSep: 70,
      padding: 12,
      useDagreEdgeControlPoints: true,
      automaticDagreEdgeStyle: true,
    },
    maxZoom: 1.2,
  });
  await view.promiseOn("render");
  drawDirectly(view);
}

// Cytoscape pastes labels from textures, where the labeller cannot place them. Its export draws
// them straight onto a canvas, so that canvas is shown instead.
function drawDirectly(view) {
  const holder = view.container();
  const canvas = view.renderer().bufferCanvasImage({});
  canvas.style.cssText = "position: absolute; width: 100%; height: 100%";
  view.destroy();
  holder.replaceChildren(canvas);
}

function stylesheet(look, fill, variant) {
  const text = { label: "data(label)", color: look.ink, "font-family": look.font };
  const node = {
    ...text,
    shape: "data(shape)",
    width: 116,
    height: "data(height)",
    "font-size": look.size + 2,
    "text-valign": "center",
    "background-color": fill,
    "border-color": look.muted,
    "border-width": 1 + (variant % 2),
  };
  const edge = {
    ...text,
    width: 1.5 + (variant % 2),
    "font-size": look.size + 1,
    "curve-style": "bezier",
    "line-color": look.muted,
    "target-arrow-color": look.muted,
    "target-arrow-shape": ["triangle", "vee", "triangle-backcurve"][variant % 3],
    "arrow-scale": 1.3,
    "text-background-color": look.paper,
    "text-background-opacity": 1,
    "text-background-padding": 2,
  };
  return [
    { selector: "node", style: node },
    { selector: ":parent", style: { "text-valign": "top", "background-opacity": 0 } },
    { selector: "edge", style: edge },
  ];
}
