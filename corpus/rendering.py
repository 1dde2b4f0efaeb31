"""Loads one page from disk, takes its screenshot and runs the labeller in it."""

from dataclasses import asdict
from pathlib import Path
from urllib.parse import unquote, urlsplit

from playwright.sync_api import Browser, Error, Route

from corpus import npm
from corpus.errors import CorpusError
from corpus.labels import Elements
from corpus.program import Page, Program
from corpus.scene import Scene

_HERE = Path(__file__).parent
# Never contacted: a route answers or refuses every request.
_ORIGIN = "https://corpus.invalid"
_START = """async ([module, data, fonts]) => {
  const { start } = await import("/labeller/start.js");
  await start(module, data, fonts);
}"""
_LABEL = """async (options) => {
  const { label } = await import("/labeller/label.js");
  return JSON.stringify(label(options));
}"""


def render(
    browser: Browser, program: Program, scene: Scene, resize: float = 1, change: str = ""
) -> tuple[bytes, Elements]:
    """Return a page's PNG, and its labels in the pixels that it will have once rescaled.

    `change` is JavaScript that runs on the finished page, before the screenshot.
    """
    packages = npm.install({**scene.packages, **program.packages})
    folders = {f"/npm/{name}/": folder for name, folder in packages.items()}
    folders |= {f"/{name}/": _HERE / name for name in ("labeller", "programs")}
    page = program.build(scene)
    faults: list[str] = []

    def serve(route: Route) -> None:
        url = route.request.url
        if url == f"{_ORIGIN}/":
            route.fulfill(body=_document(page, scene), content_type="text/html; charset=utf-8")
        elif file := _file(url, folders):
            route.fulfill(path=file)
        else:
            faults.append(f"it asked for {url}, which is not in its packages")
            route.abort()

    fonts = {font.name: font.family for font in (scene.font, scene.mono)}
    options = {
        "selectors": asdict(program.selectors),
        "fonts": fonts,
        "program": program.name,
        "zoom": scene.scale * resize,
    }
    with browser.new_context(
        viewport={"width": scene.width, "height": scene.height},
        device_scale_factor=scene.scale,
        color_scheme=scene.theme,
        reduced_motion="reduce",
        locale="en-US",
        timezone_id="UTC",
        service_workers="block",
    ) as context:
        context.route("**/*", serve)
        context.add_init_script(path=_HERE / "labeller" / "hooks.js")
        tab = context.new_page()
        tab.on("pageerror", lambda error: faults.append(error.message))
        try:
            tab.goto(f"{_ORIGIN}/")
            tab.evaluate(_START, [page.module, page.data, list(fonts)])
            if change:
                tab.evaluate(change)
            png = tab.screenshot(animations="disabled")
            found = tab.evaluate(_LABEL, options)
        except Error as error:
            faults.append(error.message)
    if faults:
        raise CorpusError(f"Page {scene.index} of {program.name} failed: {'; '.join(faults)}")
    return png, Elements.model_validate_json(found)


def _file(url: str, folders: dict[str, Path]) -> Path | None:
    path = unquote(urlsplit(url).path)
    for prefix, folder in folders.items():
        if url.startswith(f"{_ORIGIN}/") and path.startswith(prefix):
            file = (folder / path.removeprefix(prefix)).resolve()
            if file.is_relative_to(folder.resolve()) and file.is_file():
                return file
    return None


def _document(page: Page, scene: Scene) -> str:
    styles = [*scene.font.stylesheets(), *scene.mono.stylesheets(), *page.styles]
    links = "".join(f'<link rel="stylesheet" href="{address}">' for address in styles)
    scripts = "".join(f'<script src="{address}"></script>' for address in page.scripts)
    # Ligatures in code would draw `!=` as a sign that the label does not have.
    return f"""<!doctype html><html lang="en" {page.root}><meta charset="utf-8">
<link rel="icon" href="data:,">{links}<style>
:root {{ --font: "{scene.font.name}", sans-serif; --mono: "{scene.mono.name}", monospace;
  --accent: {scene.accent}; color-scheme: {scene.theme} }}
body {{ margin: 0; font-family: var(--font) }}
button, input, select, textarea {{ font-family: inherit }}
code, kbd, pre {{ font-family: var(--mono) }}
* {{ font-variant-ligatures: no-contextual !important }}
svg[data-icon] {{ flex: none; vertical-align: middle }}
{page.css}</style><body>{page.body}{scripts}</body></html>"""
