"""The two versions of dsh, and their web UI."""

import json
import os
import re
import subprocess
import uuid
from contextlib import contextmanager

from playwright.sync_api import expect

from tests.downloads import DOWNLOADS, REAL_ENVIRONMENT, conda_program, npm_package, pypi_program
from tests.plugins.desk import holds_nothing_private
from tests.provider import DONE
from tests.website import eventually

# With any later one, the web UI of dsh 0.1 does not start.
CORDIS = {
    "cordis": "4.0.1",
    "cordis-plugin-group": "1.0.1",
    "cordis-plugin-hmr": "1.0.16",
    "cordis-plugin-include": "1.0.6",
    "cordis-plugin-loader": "1.0.2",
    "cordis-plugin-timer": "1.1.3",
}
# The wheel of dsh 0.2 cannot find one of its own packages, and its web UI needs it.
REPAIR = """
const name = "@deepseek-ai/dsh-host-directory-picker";
const root = "file:///snapshot/node/node_modules/@deepseek-ai/dsh/node_modules";
const url = `${root}/${name}-browse/node_modules/${name}/lib/index.js`;
require("node:module").registerHooks({
  resolve: (wanted, context, next) =>
    wanted === name ? { url, shortCircuit: true } : next(wanted, context),
});
"""
PASTE = """(box, bytes) => {
  const clipboardData = new DataTransfer();
  clipboardData.items.add(new File([new Uint8Array(bytes)], "shot.png", { type: "image/png" }));
  const options = { clipboardData, bubbles: true, cancelable: true };
  box.dispatchEvent(new ClipboardEvent("paste", options));
}"""


def programs(version):
    """dsh, and what it needs on the path."""
    node, pnpm = conda_program("nodejs=24", "node"), npm_package("pnpm@10.34.10", ".bin/pnpm")
    if version == "0.2":
        return pypi_program("deepseek-harness-sdk==0.2.1rc2", "dsh"), node, pnpm
    folder = DOWNLOADS / "dsh-0-1-0-rc-8"
    dsh = folder / "node_modules" / ".bin" / "dsh"
    if not dsh.exists():
        folder.mkdir(exist_ok=True)
        manifest = {"dependencies": {"@deepseek-ai/dsh": "0.1.0-rc.8"}}
        pins = {f"@deepseek-ai/{name}": pin for name, pin in CORDIS.items()}
        (folder / "package.json").write_text(json.dumps(manifest))
        (folder / "pnpm-workspace.yaml").write_text(
            json.dumps({"nodeLinker": "hoisted", "overrides": pins})
        )
        command = [node, pnpm, "install", "--ignore-scripts", "--silent"]
        subprocess.run(command, cwd=folder, env=REAL_ENVIRONMENT, check=True)
    return dsh, node, pnpm


class Web:
    """dsh's page, as a user works it."""

    def __init__(self, page, log, version):
        self.page, self.log, self.version, self.warnings = page, log, version, []
        self.answers = page.get_by_role("paragraph").filter(has_text=DONE)
        page.on("console", lambda message: self.warnings.append(message.text))

    def send(self, words, image=None):
        """In a new conversation, and until it is answered."""
        if self.answers.count():
            self.page.get_by_role("button", name="New session").first.click()
        # What is typed before the conversation has opened is lost.
        opened = self.page.get_by_role("treeitem", name="New Session", selected=True)
        expect(opened).to_be_visible()
        expect(self.page.get_by_role("button", name="Select model, current")).to_be_enabled()
        expect(self.answers).to_have_count(0)
        self.reply(words, image)

    def open(self, place):
        """An earlier conversation, counted from the newest."""
        rows = self.page.get_by_role("treeitem").filter(
            has_not_text=re.compile("New Session|project")
        )
        rows.nth(place).click()
        expect(self.answers.first).to_be_visible()

    def reply(self, words, image=None):
        """In the open conversation, and until it is answered."""
        before = self.answers.count()
        box = self.page.locator("textarea, [contenteditable=true]").last
        box.click()
        box.fill(words)
        if image:
            box.evaluate(PASTE, list(image.read_bytes()))
            expect(self.page.locator("img[src^='blob:']").first).to_be_visible()
        self.page.get_by_role("button", name="Send message").click()
        expect(self.answers).to_have_count(before + 1)

    def second_tab(self):
        page = self.page.context.new_page()
        _dismiss_notices(page)
        page.goto(self.page.url, wait_until="commit")
        return Web(page, self.log, self.version)

    @contextmanager
    def settings(self):
        self.page.get_by_role("button", name=re.compile("^(Settings|Account menu)$")).click()
        if self.version == "0.2":
            self.page.get_by_role("menuitem", name="Settings").click()
        self.page.get_by_role("button", name="Foveal", exact=True).click()
        form = self.page.locator("form.foveal")
        expect(form).to_contain_text("reads images for models")
        yield form
        self.page.keyboard.press("Escape")

    def change(self, values):
        with self.settings() as form:
            for label, value in values.items():
                field = form.get_by_label(label, exact=True)
                is_list = field.evaluate("field => field.tagName") == "SELECT"
                (field.select_option if is_list else field.fill)(value)
            form.get_by_role("button", name="Save").click()
            expect(form.locator("footer p")).to_have_text("Saved.")


@contextmanager
def web(desk, version, browser):
    log, variables = desk.home / "web.log", dict(desk.variables)
    if version == "0.2":
        variables["NODE_OPTIONS"] = f"--require {desk.write('repair.cjs', REPAIR)}"
    with log.open("w") as output:
        process = subprocess.Popen(
            ["dsh", "web", "--no-open", "--port", "0"],
            cwd=desk.home,
            env=variables,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )

    def announced():
        assert process.poll() is None, log.read_text()
        return re.search(r"(http://127\.0\.0\.1:\d+)\S*\s", log.read_text())

    closed = {"server": variables["HTTP_PROXY"], "bypass": "127.0.0.1"}
    context = browser.new_context(viewport={"width": 1180, "height": 760}, proxy=closed)
    context.set_default_timeout(90_000)
    try:
        address = eventually(announced)
        context.add_init_script("Object.defineProperty(navigator, 'onLine', { value: true })")
        context.request.get(address[0].strip())  # On 0.2, this signs in.
        _add_workspace(context.request, address[1], version, desk.shot.parent)
        page = context.new_page()
        _dismiss_notices(page)
        page.goto(address[1], wait_until="commit")
        try:
            yield Web(page, log, version)
        except Exception:
            page.screenshot(path=desk.home / "failure.png")
            print(log.read_text(), page.locator("body").aria_snapshot())
            raise
    finally:
        context.close()
        os.killpg(process.pid, 9)
        process.wait()
    assert holds_nothing_private(log.read_text())


def _dismiss_notices(page):
    notice = page.get_by_role("button", name=re.compile("^(Continue|Configure later)$"))
    page.add_locator_handler(notice, lambda button: button.click())


def _add_workspace(http, url, version, folder):
    """The page would open the system's folder picker for this."""
    method, payload = "workspace.create", {"path": str(folder)}
    if version == "0.2":
        method, payload = "workspace/create", {"args": {"request": payload}}
    sent = {"type": "client-request", "rpcId": str(uuid.uuid4()), "method": method}
    reply = http.post(f"{url}/api/{method}", data={**sent, "payload": payload})
    assert reply.ok and reply.json()["result"]["ok"], reply.text()
