"""An agent that cannot see fills in a form in a real Chromium, by Foveal's evidence alone."""

import pytest

import foveal
from tests.chromium import launched

pytestmark = pytest.mark.heavy
FORM = """<!doctype html>
<style>
  body { margin: 32px 48px; font: 16px sans-serif; color: #1a202b; }
  label { display: block; margin: 16px 0 6px; }
  input[type=text] { width: 300px; padding: 9px; border: 1px solid #8a9199; font: inherit; }
  button { margin: 12px 12px 0 0; padding: 10px 22px; border: 0; font: inherit; }
  [type=submit] { background: #1f5fd0; color: white; }
</style>
<h2>Join the workshop</h2>
<form>
  <label for=name>Full name</label><input type=text id=name name=name>
  <label for=city>City</label><input type=text id=city name=city>
  <label><input type=checkbox name=news> Send me news</label>
  <label><input type=checkbox name=terms> I accept the terms</label>
  <button type=reset>Clear</button><button type=submit>Register</button>
</form>
<p id=thanks></p>
<script>
  document.forms[0].onsubmit = (event) => {
    event.preventDefault();
    window.sent = Object.fromEntries(new FormData(event.target));
    thanks.textContent = `Welcome, ${sent.name}`;
  };
</script>"""


@pytest.mark.parametrize("density", [1, 2])
def test_a_form_is_filled_in_by_locating_and_confirmed_by_comparing(density):
    with launched() as browser:
        page = browser.new_page(viewport={"width": 640, "height": 480}, device_scale_factor=density)
        page.set_content(FORM)

        def click(target):
            evidence = foveal.analyze(page.screenshot(), instruction=target, mode="locate")
            assert evidence.matches, evidence.uncertainties
            best = next(seen for seen in evidence.observations if seen.id == evidence.matches[0])
            page.mouse.click(*(pixels / density for pixels in best.click))

        empty = page.screenshot()
        click("the Full name field")
        page.keyboard.type("Greta Lindqvist")
        click("the field under City")
        page.keyboard.type("Uppsala")
        click("the checkbox to accept the terms")
        click("the Register button")
        evidence = foveal.analyze([empty, page.screenshot()], mode="compare")
        sent = page.evaluate("window.sent")

    assert sent == {"name": "Greta Lindqvist", "city": "Uppsala", "terms": "on"}
    assert [seen.text for seen in evidence.observations if seen.kind == "change"] == [
        'The field "Full name" was empty and now reads "Greta Lindqvist".',
        'The field "City" was empty and now reads "Uppsala".',
        'The checkbox "I accept the terms" was unchecked and is now checked.',
        '"Welcome, Greta Lindqvist" was added.',
    ]
