import { byId } from "./dom.js";
import { startLooking } from "./look.js";
import { startSettings } from "./settings.js";

function showView() {
  const chosen = location.hash === "#settings" ? "settings" : "look";
  for (const view of ["look", "settings"]) {
    byId(`${view}-view`).hidden = view !== chosen;
    byId(`to-${view}`).ariaCurrent = view === chosen ? "page" : null;
  }
}

addEventListener("hashchange", showView);
showView();
await Promise.all([startLooking(), startSettings()]);
