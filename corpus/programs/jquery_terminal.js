export default async function ({ lines, prompt, dark }) {
  const { $ } = window;
  // Its colours suit a black page. On a light one, the faint set is the legible one.
  const colours = $.terminal.ansi_colors;
  if (dark) colours.normal = { ...colours.bold };
  else colours.bold = { ...colours.normal };
  const terminal = $("#terminal").terminal(() => {}, { greetings: false, prompt, enabled: false });
  for (const line of lines) await terminal.echo(line || " ");
  terminal.scroll_to_bottom();
}
