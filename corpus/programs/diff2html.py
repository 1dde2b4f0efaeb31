"""diff2html, which draws a pull request's changes as code hosts do."""

from corpus.content import code
from corpus.content.words import fill
from corpus.program import Page, Program, Selectors, Widget
from corpus.programs import _window
from corpus.programs._markup import flag, pane
from corpus.scene import Scene


def build(scene: Scene) -> Page:
    dice = scene.dice
    patches = [code.patch(dice, code.source(dice, dice.integer(8, 25))) for _ in range(3)]
    title = fill(dice, "@{Verb} @{adjective} @{noun}s #@{number}")
    about = fill(dice, "@{login} wants to merge @{digit} commits into @{branch}")
    header = f"""<div class="bar" {pane("toolbar", title)}>{scene.icon("git-branch", 20)}
      <h2 style="margin: 4px 8px 4px 0">{title}</h2><span>{about}</span></div>"""
    options = {
        "outputFormat": dice.choice(("line-by-line", "side-by-side")),
        "drawFileList": False,
        "colorScheme": scene.theme,
        "highlight": dice.chance(0.6),
        "stickyFileHeaders": False,
    }
    colours = flag("-dark", scene.dark)
    return Page(
        body=f"""<div class="window">{flag(header, dice.chance(0.6))}
          <div id="diff" class="fill" style="padding: {dice.integer(0, 20)}px"></div></div>""",
        styles=[
            f"/npm/@highlightjs/cdn-assets/styles/github{colours}.min.css",
            "/npm/diff2html/bundles/css/diff2html.min.css",
            _window.STYLE,
        ],
        scripts=["/npm/diff2html/bundles/js/diff2html-ui-slim.min.js"],
        css=f"""{_window.variables(scene)} .d2h-file-header {{ font-family: var(--font) }}
          .d2h-diff-table {{ font: {dice.integer(12, 14)}px var(--mono); position: relative }}""",
        module="diff2html.js",
        data={"patch": "".join(patches), "options": options, "icon": scene.icon("file")},
    )


PROGRAM = Program(
    name="diff2html",
    category="diff",
    split="held-out",
    packages={"diff2html": "3.8.16", "@highlightjs/cdn-assets": "11.12.0"},
    build=build,
    selectors=Selectors(
        panes={".d2h-file-wrapper": "diff"},
        widgets=[Widget("checkbox", ".d2h-file-collapse", "input")],
        marks={".d2h-ins:last-child": "added", ".d2h-del:last-child": "removed"},
        rows=".d2h-code-line, .d2h-code-side-line",
        syntax=".d2h-diff-table",
    ),
)
