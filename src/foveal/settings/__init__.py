"""Settings, and the only reader of the environment."""

from foveal.settings.config_file import config_path, unset_config, write_config
from foveal.settings.loading import SettingRow, describe_settings, load_settings
from foveal.settings.model import Settings

__all__ = [
    "SettingRow",
    "Settings",
    "config_path",
    "describe_settings",
    "load_settings",
    "unset_config",
    "write_config",
]
