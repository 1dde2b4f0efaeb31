export default function ({ text, options, top, selection, squiggles }) {
  const editor = window.ace.edit("editor", { ...options, value: text });
  const range = ([line, start, end]) => new window.ace.Range(line, start, line, end);
  for (const span of squiggles) editor.session.addMarker(range(span), "squiggle", "text");
  if (selection) editor.selection.setRange(range(selection));
  // Bracket matching arrives after a delay.
  editor.$highlightPending = true;
  editor.resize(true);
  editor.scrollToRow(top);
}
