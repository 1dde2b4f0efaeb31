"""An admin page in Bulma."""

from corpus.program import Page, Program
from corpus.scene import Scene


def build(scene: Scene) -> Page:
    rows = "".join(f"<tr><td>Order {i}<td>{scene.dice.integer(1, 999)}" for i in range(30))
    return Page(
        body=f"""<div class="box m-4" data-pane="card" data-title="Orders"><h1>Orders</h1>
        <button class="button is-link">{scene.icon("plus")}Add</button>
        <div data-label="Name">Name <input class="input" value="Ada"></div>
        <table class="table">{rows}</table></div>""",
        styles=["/npm/bulma/css/bulma.min.css"],
    )


PROGRAM = Program("bulma", "admin", "held-out", {"bulma": "1.0.4"}, build)
