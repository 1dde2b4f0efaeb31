"""Recordings that a real Chromium makes of its own tab, with MediaRecorder."""

import base64

import pytest

import foveal
from tests.chromium import launched
from tests.recordings import ADDRESS, LOG, TOAST

pytestmark = pytest.mark.heavy
PAGE = f"""<!doctype html><body style="font: 18px sans-serif; margin: 24px">
<h2>Checkout</h2><label>Email address <input style="font: inherit; width: 320px"></label>
<pre style="height: 200px; padding: 4px; overflow: hidden; font: 16px/20px monospace; color: #ddd;
  background: #222"></pre>
<p hidden style="padding: 12px; color: white; background: #b3261e">{TOAST}</p>"""
START = """async (mimeType) => {
  const stream = await navigator.mediaDevices.getDisplayMedia({ preferCurrentTab: true });
  window.recorder = new MediaRecorder(stream, { mimeType });
  await new Promise((started) => { recorder.onstart = started; recorder.start(); });
}"""
# Each step waits to be drawn, so that a busy machine makes the recording longer and no poorer.
PLAY = """async (log) => {
  const pause = async (milliseconds) => {
    await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
    await new Promise((done) => setTimeout(done, milliseconds));
  };
  const [pane, toast] = ["pre", "p"].map((tag) => document.querySelector(tag));
  await pause(500);
  for (const line of log) {
    pane.append(`${line}\\n`);
    pane.scrollTop = pane.scrollHeight;
    await pause(100);
  }
  toast.hidden = false;
  await pause(500);
  toast.hidden = true;
  await pause(1500);
  const saved = new Promise((done) => { recorder.ondataavailable = done; });
  recorder.stop();
  const { data } = await saved;
  const reader = new FileReader();
  await new Promise((done) => { reader.onload = done; reader.readAsDataURL(data); });
  return reader.result.split("base64,")[1];
}"""


@pytest.mark.parametrize("kind", ["video/webm;codecs=vp9", "video/mp4"])
def test_a_recorded_tab(tmp_path, kind):
    (page := tmp_path / "page.html").write_text(PAGE)
    with launched("--auto-accept-this-tab-capture") as browser:
        tab = browser.new_page(no_viewport=True)
        tab.goto(page.as_uri())
        tab.click("input")
        tab.evaluate(START, kind)
        tab.wait_for_timeout(500)
        tab.keyboard.type(ADDRESS, delay=80)
        (file := tmp_path / "tab").write_bytes(base64.b64decode(tab.evaluate(PLAY, LOG[:24])))

    result = foveal.analyze(file, mode="ocr")
    typed, *output, toast = result.timeline
    assert (typed.event, typed.text.split()[-1]) == ("typed", ADDRESS)
    assert len(output) == 24 and {line.event for line in output} == {"output"}
    for line, written in zip(output, LOG, strict=False):
        assert line.text == written or line.confidence != "high"
    assert sum(line.text in LOG for line in output) >= 20
    assert (toast.event, toast.text) == ("appeared", TOAST)
    assert typed.time < output[0].time < toast.time < toast.until
    with pytest.raises(foveal.DamagedImageError, match="cut-off"):
        foveal.analyze(file.read_bytes()[: file.stat().st_size // 2])
