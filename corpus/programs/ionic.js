export default async function () {
  await import("/npm/@ionic/core/dist/ionic/ionic.esm.js");
  const parts = [...document.querySelectorAll("*")].filter((each) => /^ion-/.test(each.localName));
  await Promise.all(parts.map((part) => customElements.whenDefined(part.localName)));
  await Promise.all(parts.map((part) => part.componentOnReady()));
  const alert = document.querySelector("ion-alert");
  if (alert) await Object.assign(alert, { buttons: ["Cancel", "OK"], animated: false }).present();
}
