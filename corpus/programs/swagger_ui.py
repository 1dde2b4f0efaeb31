"""Swagger UI, showing a seeded OpenAPI description."""

from corpus.content.words import fill, several
from corpus.dice import Dice
from corpus.program import Page, Program, Selectors, Widget
from corpus.scene import Scene

# Its own stylesheet names only the generic families.
_CSS = """
#api * { font-family: var(--font) !important }
#api :is(.opblock-summary-path, .parameter__type, .parameter__in, pre, code),
#api :is(.opblock-summary-path, pre, code) * { font-family: var(--mono) !important }
"""


def _operation(dice: Dice, tag: str) -> dict[str, object]:
    def schema() -> dict[str, object]:
        if dice.chance(0.3):
            options = several(dice, 2, 3, "@{adjective}")
            return {"type": "string", "enum": options, "default": options[0]}
        return {"type": "string", "default": fill(dice, "@{code}", "@{iso}", "@{email}", "")}

    parameters = [
        {"name": name, "in": "query", "description": fill(dice, "@{sentence}"), "schema": schema()}
        for name in several(dice, 1, 3, "@{snake}")
    ]
    statuses = ["200", *dice.some(("400", "401", "404", "409", "422"), 1, 2)]
    return {
        "tags": [tag],
        "summary": fill(dice, f"@{{Verb}} @{{adjective}} {tag}"),
        "deprecated": dice.chance(0.08),
        "parameters": parameters,
        "responses": {status: {"description": fill(dice, "@{Error}")} for status in statuses},
    }


def build(scene: Scene) -> Page:
    dice = scene.dice
    paths = {
        f"/v{dice.integer(1, 3)}/{tag}/{verb}": {
            method: _operation(dice, tag)
            for method in dice.some(("get", "post", "put", "patch", "delete"), 1, 2)
        }
        for tag in several(dice, 3, 3, "@{noun}s")
        for verb in several(dice, 2, 3, "@{verb}", "{id}/@{noun}s")
    }
    info = {
        "title": fill(dice, "@{brand} @{Noun} API"),
        "version": fill(dice, "@{version}"),
        "description": fill(dice, "@{sentence} @{sentence}"),
    }
    return Page(
        body='<div id="api" data-pane="main"></div>',
        styles=["/npm/swagger-ui-dist/swagger-ui.css"],
        scripts=["/npm/swagger-ui-dist/swagger-ui-bundle.js"],
        css=_CSS,
        root=f'class="{scene.theme}-mode"',
        module="swagger_ui.js",
        data={
            "spec": {"openapi": "3.0.3", "info": info, "paths": paths},
            "open": dice.integer(0, 4) if dice.chance(0.6) else None,
        },
    )


PROGRAM = Program(
    name="swagger-ui",
    category="admin",
    split="held-out",
    packages={"swagger-ui-dist": "5.36.0"},
    build=build,
    selectors=Selectors(
        panes={".opblock": "card"},
        widgets=[Widget("link", ".opblock-summary-control")],
        icons={
            ":is(.is-open > div > button, [data-is-open=true] > button) > svg.arrow": "chevron-up",
            "svg.arrow": "chevron-down",
        },
    ),
)
