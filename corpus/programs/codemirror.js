export default function ({ text, language, theme, numbers, top, selection, squiggles }) {
  const editor = window.CodeMirror(document.getElementById("editor"), {
    value: text,
    mode: language === "sql" ? "text/x-sql" : language,
    theme,
    lineNumbers: numbers,
  });
  const ends = ([line, start, end]) => [start, end].map((ch) => ({ line, ch }));
  for (const span of squiggles) editor.markText(...ends(span), { className: "squiggle" });
  if (selection) editor.setSelection(...ends(selection), { scroll: false });
  editor.scrollTo(0, editor.heightAtLine(top, "local"));
}
