// Mounts a template with the Vue plugin that a script has put in `window[library]`.
export default function ({ library, template }) {
  window.Vue.createApp({ template }).use(window[library]).mount("#app");
}
