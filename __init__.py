"""Hermes loads the repository as a plugin through this file. The plugin is in adapters/hermes."""


def register(ctx: object) -> None:
    # Not at the top: pytest imports this file too, and not as a package.
    from .adapters.hermes import register

    register(ctx)
