export default async function (data) {
  window.require.config({ paths: { vs: "/npm/monaco-editor/min/vs" } });
  await new Promise((done, fail) => window.require(["vs/editor/editor.main"], done, fail));
  const { editor, typescript } = window.monaco;
  // The language service would add squiggles of its own, whenever it is ready.
  typescript.javascriptDefaults.setModeConfiguration({});
  await editor.colorize("", data.language, {});
  const model = (text) => editor.createModel(text, data.language);
  const show = data.before ? showDiff : showFile;
  await show(editor, document.getElementById("editor"), model, data);
  await new Promise(requestAnimationFrame);
  finishColouring(editor);
}

/** Colouring goes on in idle time, and starts over when an editor sets its theme. */
function finishColouring(editor) {
  for (const each of editor.getModels()) each.tokenization.forceTokenization(each.getLineCount());
}

function showFile(editor, element, model, { text, options, top, selection, squiggles }) {
  const view = editor.create(element, { ...options, model: model(text) });
  const range = ([line, start, end]) =>
    new window.monaco.Range(line + 1, start + 1, line + 1, end + 1);
  const markers = squiggles.map((span) => ({ ...range(span), severity: 8, message: "Error" }));
  editor.setModelMarkers(view.getModel(), "corpus", markers);
  if (selection) view.setSelection(range(selection));
  view.setScrollTop(view.getTopForLineNumber(top + 1));
}

async function showDiff(editor, element, model, { before, text, options, sideBySide }) {
  const view = editor.createDiffEditor(element, {
    ...options,
    renderSideBySide: sideBySide,
    useInlineViewWhenSpaceIsLimited: false,
    renderGutterMenu: false,
    renderMarginRevertIcon: false,
  });
  const compared = new Promise((done) => view.onDidUpdateDiff(done));
  view.setModel({ original: model(before), modified: model(text) });
  // An inline diff copies its removed lines with the colours that they have by then.
  finishColouring(editor);
  await compared;
}
