"""Changes the choice of model in the config file, so that no key follows to another address."""

from collections.abc import Mapping
from dataclasses import dataclass

from foveal.errors import SettingsError
from foveal.settings.config_file import config_path, read_config, unset_config, write_config
from foveal.settings.environment import by_setting, process_variables
from foveal.settings.loading import load_settings, settings_under
from foveal.settings.model import Settings

EDITABLE = ("backend", "model", "base_url", "api_key", "ocr")
_BELONG_TO_AN_ADDRESS = ("api_key", "headers", "body", "fallbacks")
_BELONG_TO_A_BACKEND = ("base_url", "model")


@dataclass(frozen=True)
class Edit:
    """A checked change to the config file, not yet made."""

    settings: Settings
    removed: list[str]
    written: dict[str, str]

    def save(self) -> None:
        # Keys go first, so that none is ever stored beside another service's address.
        for name in self.removed:
            unset_config(name)
        write_config(self.written)


def fixed_by(name: str) -> str | None:
    """Return the variable that outranks the config file for this setting, if one is set."""
    found = by_setting(process_variables()).get(name)
    return found.source if found else None


def plan_edit(changes: Mapping[str, str]) -> Edit:
    """Validate changes, and return the edit that makes them. An empty value removes its setting."""
    for name in changes:
        if name not in EDITABLE:
            raise SettingsError(f"Only {', '.join(EDITABLE)} can be set here. Use `foveal config`.")
        if variable := fixed_by(name):
            raise SettingsError(f"{name} is set by {variable}. Change or unset that, and restart.")
    before, stored = load_settings(), read_config()
    written = {name: value.strip() for name, value in changes.items() if value.strip()}
    removed = [name for name in changes if name not in written]

    def outcome() -> Settings:
        return settings_under({n: v for n, v in stored.items() if n not in removed} | written)

    if outcome().backend != before.backend and "backend" in changes:
        removed += _BELONG_TO_A_BACKEND
    if _address(outcome()) != _address(before):
        shares_address = not (before.text_backend or before.text_base_url)
        keys = ["api_key", "text_api_key"] if shares_address else ["api_key"]
        removed = [*keys, *_BELONG_TO_AN_ADDRESS, *removed]
        for name in keys:
            _refuse_a_stray_key(outcome(), name)
    return Edit(outcome(), removed, written)


def _address(settings: Settings) -> tuple[str, str | None]:
    return settings.backend, settings.base_url


def _refuse_a_stray_key(settings: Settings, name: str) -> None:
    """Raise `SettingsError` if a key from the environment would go to the new address.

    Such a key cannot be removed here. A vendor's own variable is safe: it goes only to that vendor.
    """
    source = settings.sources.get(name)
    if not source or not settings.service_url or source == str(config_path()):
        return
    if source.split()[0] not in settings.vendor_key_variables:
        raise SettingsError(
            f"The key from {source} would be sent to the new address. "
            "Unset it and restart, or set the address where the key is set."
        )
