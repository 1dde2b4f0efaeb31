"""Routes any other program that is built on OpenAI's or Anthropic's SDK through the proxy."""

import io
from pathlib import Path

from dotenv import dotenv_values

from foveal.bridges.hosts.files import read_text
from foveal.bridges.hosts.launch import Launch, UnknownUpstreamError

_DEFAULTS = {
    "OPENAI_BASE_URL": "https://api.openai.com/v1",
    "ANTHROPIC_BASE_URL": "https://api.anthropic.com",
}
_NAMES = (*_DEFAULTS, "OPENAI_API_BASE")


def wire(launch: Launch) -> None:
    """Point the SDKs' base URL variables at the proxy."""
    urls = {name: launch.environment[name] for name in _NAMES if launch.environment.get(name)}
    if not urls and not launch.upstream:
        _refuse_dotenv_provider()
    for name, url in (urls or _DEFAULTS).items():
        launch.environment[name] = launch.route(launch.upstream or url, ())


def _refuse_dotenv_provider() -> None:
    """Raise `UnknownUpstreamError` if a .env file names another provider.

    Our default would displace that URL, and still get the key beside it.
    """
    for folder in (Path.cwd(), *Path.cwd().parents):
        for path in filter(Path.is_file, (folder / ".env", folder / ".env.local")):
            values = dotenv_values(stream=io.StringIO(read_text(path).removeprefix("\ufeff")))
            for name in _NAMES:
                if values.get(name) not in (None, "", _DEFAULTS.get(name)):
                    raise UnknownUpstreamError(f"The program may take {name} from {path}.")
