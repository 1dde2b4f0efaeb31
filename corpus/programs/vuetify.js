export default function ({ template, theme, accent, icons, defaults }) {
  const { createApp, h } = window.Vue;
  // Its own icons come from a font that it does not bring, so the page's set stands in.
  const drawn = (svg) => () => h("span", { innerHTML: svg, style: "display: flex" });
  const aliases = Object.fromEntries(
    Object.entries(icons).map(([name, svg]) => [name, drawn(svg)]),
  );
  const vuetify = window.Vuetify.createVuetify({
    theme: { defaultTheme: theme, themes: { [theme]: { colors: { primary: accent } } } },
    icons: { aliases },
    defaults,
  });
  createApp({ template }).use(vuetify).mount("#app");
}
