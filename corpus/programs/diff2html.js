export default function ({ patch, options, icon }) {
  // Its own file icon is an Octicon, and that set is for training.
  const rawTemplates = { "icon-file": `<span style="margin-right: 8px">${icon}</span>` };
  const element = document.getElementById("diff");
  new window.Diff2HtmlUI(element, patch, { ...options, rawTemplates }).draw();
}
