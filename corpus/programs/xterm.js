export default async function ({ text, options }) {
  const terminal = new window.Terminal(options);
  const fit = new window.FitAddon.FitAddon();
  terminal.loadAddon(fit);
  terminal.open(document.getElementById("terminal"));
  fit.fit();
  // The cursor is drawn only in a terminal that has had the focus.
  terminal.focus();
  terminal.blur();
  await new Promise((done) => terminal.write(text, done));
}
