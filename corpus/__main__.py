"""The command: `python -m corpus --seed 1 --split held-out --pages 10`."""

from pathlib import Path

import click

from corpus import make, preview
from corpus.errors import CorpusError
from corpus.npm import BUILD


@click.command()
@click.option("--seed", default=1, show_default=True)
@click.option(
    "--split", type=click.Choice(["train", "held-out", "all"]), default="all", show_default=True
)
@click.option("--pages", type=click.IntRange(1), default=10, help="Pages for each program [10].")
@click.option("--program", "programs", multiple=True, help="Only this program. May be repeated.")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default=BUILD / "corpus",
    help="Where the pages go [build/corpus].",
)
@click.option("--preview", "previews", is_flag=True, help="Also draw the labels, in OUT/preview.")
def main(
    seed: int, split: str, pages: int, programs: tuple[str, ...], out: Path, previews: bool
) -> None:
    """Render real programs in Chromium, and write each screenshot with its labels."""
    try:
        paths = make(seed, split, pages, out, programs or None)
    except CorpusError as error:
        raise click.ClickException(str(error)) from error
    if previews:
        (out / "preview").mkdir(exist_ok=True)
        for path in paths:
            preview.draw(path).save(out / "preview" / f"{path.stem}.png")
    click.echo(f"{len(paths)} pages in {out}")


if __name__ == "__main__":
    main()
