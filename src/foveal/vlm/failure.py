"""Builds the error that a caller gets once every model has failed."""

from collections.abc import Iterator, Sequence
from urllib.parse import parse_qsl, unquote, urlsplit

from foveal.errors import UnavailableError
from foveal.settings import Settings
from foveal.settings.services import origin
from foveal.vlm.faults import ModelFault


def require_service(settings: Settings) -> None:
    """Raise `UnavailableError` if the settings lack a key or a URL that a call needs."""
    if settings.lacks_key:
        raise unavailable(settings, [("", ModelFault("no_key"))])
    if not settings.service_url:
        raise unavailable(settings, [("", ModelFault("no_url"))])


def unavailable(settings: Settings, faults: Sequence[tuple[str, ModelFault]]) -> UnavailableError:
    """Return the error that explains these failures, with secrets hidden.

    `faults` pairs each model with its failure. The first is the one that the user chose.
    """
    model, first = faults[0]
    if first.cause == "wrong_key" and not settings.has_key:
        first = ModelFault("no_key", first.detail)
    where = f" at {origin(settings.service_url)}" if settings.service_url else ""
    who = f"The model {model}{where}" if model else f"The {settings.backend} backend{where}"
    message = first.explain(who, settings.key_advice, list(_secrets(settings)))
    if others := ", ".join(f"{name} ({fault.cause})" for name, fault in faults[1:]):
        message += f" These failed too: {others}."
    return UnavailableError(message, first.reason, first.cause, first.wait)


def _secrets(settings: Settings) -> Iterator[str]:
    values = [settings.api_key, *settings.headers.values()]
    values += [value for fallback in settings.fallbacks for value in fallback.headers.values()]
    for value in filter(None, values):
        yield from value.get_secret_value().removeprefix("Bearer ").split()
    url = urlsplit(settings.service_url or "")
    yield unquote(url.password or "")
    yield from (value for _, value in parse_qsl(url.query))
