"""Controls as Chromium draws them, in several styles, held against the page's own truth."""

import pytest

import foveal
from tests.chromium import launched

pytestmark = pytest.mark.heavy

# `truth` gives an element's role and label, and `on` its state.
PAGE = """
<!doctype html><meta charset="utf-8">
<style>
body { margin: 0; font: 15px Inter, "DejaVu Sans", sans-serif; color: var(--ink);
  background: var(--page); --ink: #1c1e21; --page: #f4f5f7; --card: #fff; --line: #c9ced6;
  --soft: #e8eaee; --link: #1a56db; --accent: #7a3ec8 }
.dark { color-scheme: dark; --ink: #e8e8ea; --page: #121316; --card: #1f2126; --line: #4a4f59;
  --soft: #33373f; --link: #7fb0ff }
main { display: grid; grid-template-columns: repeat(3, 1fr); gap: 20px; padding: 20px }
section { background: var(--card); border-radius: 10px; padding: 18px; box-shadow: 0 1px 4px #0004 }
h2 { font-size: 17px; margin: 0 0 14px }
a { color: var(--link) }
.row { display: flex; justify-content: space-between; align-items: center; margin: 14px 0 }
.field { display: block; box-sizing: border-box; width: 100%; margin-top: 5px; padding: 9px 11px;
  font: inherit; color: inherit; background: none; border: 1px solid var(--line);
  border-radius: 7px }
.line { border: 0; border-bottom: 1px solid #8a8f98; border-radius: 0; padding: 6px 0 }
.solid { font: inherit; padding: 9px 18px; border: 0; border-radius: 7px; color: #fff;
  background: var(--accent) }
.switch { width: 46px; height: 26px; border-radius: 13px; background: var(--line); display: flex }
.switch::after { content: ""; width: 22px; margin: 2px; border-radius: 50%; background: #fff }
.switch[on] { background: #2fb457; justify-content: end }
.slim { position: relative; width: 38px; height: 20px }
.slim::before, .slim::after { content: ""; position: absolute; border-radius: 10px }
.slim::before { inset: 3px 2px; background: #9e9e9e }
.slim::after { width: 20px; height: 20px; background: #fafafa; box-shadow: 0 1px 3px #0008 }
.slim[on]::before { background: #b99be2 }
.slim[on]::after { right: 0; background: var(--accent) }
nav { display: flex; margin: 16px 0; border-bottom: 1px solid var(--line) }
nav span { padding: 8px 14px; margin-bottom: -1px }
.bar [on] { border-bottom: 3px solid var(--accent) }
.folder [on] { border: 1px solid var(--line); border-bottom-color: var(--card) }
.track { width: fit-content; padding: 4px; border: 0; border-radius: 9px; background: var(--soft) }
.track span { margin: 0; padding: 6px 14px }
.track [on] { background: var(--card); border-radius: 6px }
svg { width: 24px; height: 24px; fill: none; stroke: currentColor; stroke-width: 2 }
</style>
<main><section><h2>Browser defaults</h2>
  <p>Nickname: <input truth="input Nickname" value="otter42">
  <p>Country: <select truth="select Country"><option>Portugal</select>
  <p><input type="checkbox" truth="checkbox Remember me" on checked> Remember me
  <p><input type="checkbox" truth="checkbox Send news"> Send news
  <p><input type="radio" truth="radio Monthly" on checked> Monthly
     <input type="radio" truth="radio Yearly"> Yearly
  <p><button truth="button Submit">Submit</button>
     <button truth="button Delete" disabled>Delete</button>
  <p>Please read the <a href="#" truth="link terms of service">terms of service</a> first.
</section><section><h2>Your account</h2>
  <p>Email<input class="field" truth="input Email" placeholder="name@example.org">
  <p>Password<input class="field" truth="input Password" type="password" value="correcthorse">
  <p>Notes<textarea class="field" truth="input Notes" rows="4">Ring twice</textarea>
  <p><input class="field line" truth="input Street address" placeholder="Street address">
  <p><button class="solid" truth="button Save changes">Save changes</button>
</section><section><h2>Preferences</h2>
  <nav class="bar"><span truth="tab General">General</span>
    <span truth="tab Privacy" on>Privacy</span><span truth="tab Billing">Billing</span></nav>
  <div class="row">Airplane mode<div class="switch" truth="toggle Airplane mode"></div></div>
  <div class="row">Bluetooth<div class="switch" truth="toggle Bluetooth" on></div></div>
  <div class="row">Location<div class="slim" truth="toggle Location" on></div></div>
  <div class="row">Backups<div class="slim" truth="toggle Backups"></div></div>
  <nav class="folder"><span truth="tab Source" on>Source</span>
    <span truth="tab Preview">Preview</span><span truth="tab History">History</span></nav>
  <nav class="track"><span truth="tab Day">Day</span>
    <span truth="tab Week" on>Week</span><span truth="tab Month">Month</span></nav>
  <div class="row">
    <svg truth="icon menu"><path d="M3 6h18M3 12h18M3 18h18"/></svg>
    <svg truth="icon search"><circle cx="10" cy="10" r="7"/><path d="M15 15l6 6"/></svg>
    <svg truth="icon plus"><path d="M12 4v16M4 12h16"/></svg>
    <svg truth="icon arrow left"><path d="M20 12H4M11 5l-7 7 7 7"/></svg>
    <svg truth="icon check"><path d="M4 12l5 6L20 6"/></svg>
    <svg truth="icon close"><path d="M6 6l12 12M18 6L6 18"/></svg>
  </div>
</section></main>
"""
TRUTH = """() => [...document.querySelectorAll("[truth]")].map(element => {
  const box = element.getBoundingClientRect();
  const sides = [box.left, box.top, box.right, box.bottom].map(side => side * devicePixelRatio);
  return [element.getAttribute("truth"), element.hasAttribute("on"), sides];
})"""


@pytest.mark.parametrize(("theme", "density"), [("light", 1), ("dark", 2)])
def test_every_control_is_found_where_the_browser_put_it(theme, density):
    with launched() as browser:
        page = browser.new_page(
            viewport={"width": 1100, "height": 520}, device_scale_factor=density
        )
        page.set_content(PAGE)
        page.evaluate("theme => document.body.className = theme", theme)
        truth, screenshot = page.evaluate(TRUTH), page.screenshot()

    found = [seen for seen in foveal.analyze(screenshot, mode="ui").observations if seen.role]
    named = [(f"{seen.role} {seen.text}", bool(seen.checked)) for seen in found]
    assert named == [(name, on) for name, on, _ in truth]
    for seen, (_, _, (x1, y1, x2, y2)) in zip(found, truth, strict=True):
        assert x1 <= seen.click[0] <= x2
        assert y1 <= seen.click[1] <= y2
        assert seen.kind == ("object" if seen.role in ("link", "tab") else "control")
    by_label = {seen.text: seen for seen in found}
    assert [seen.text for seen in found if seen.disabled] == ["Delete"]
    assert [by_label[label].value for label in ("Email", "Notes")] == ["", "Ring twice"]
    assert by_label["Save changes"].fill == "#7a3ec8"
