export default function ({ theme, dark, accent, dialog }) {
  const app = new window.Framework7({
    el: "#app",
    theme,
    darkMode: dark,
    colors: { primary: accent },
  });
  if (!dialog) return;
  const [title, text] = dialog;
  const buttons = [{ text: "Cancel" }, { text: "OK", strong: true }];
  app.dialog.create({ title, text, buttons }).open(false).el.dataset.title = title;
}
