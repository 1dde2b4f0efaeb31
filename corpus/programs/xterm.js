export default async function ({ text, options }) {
  const terminal = new window.Terminal(options);
  terminal.open(document.getElementById("terminal"));
  await new Promise((done) => terminal.write(text, done));
}
