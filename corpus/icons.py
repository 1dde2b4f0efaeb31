"""The icon sets of each split, and one vocabulary of meanings across them."""

import functools
import json
from dataclasses import dataclass
from typing import Any

from corpus import npm
from corpus.labels import Split

# A meaning, then the other names under which sets keep it. The first that a set has is drawn.
_VOCABULARY = """
search magnifying-glass
settings gear cog-6-tooth settings-gear
home house
user person account
users people group user-multiple organization
bell notifications notification
mail envelope email
calendar calendar-today
clock time schedule
folder file-directory
file document draft
trash trash-can delete
edit pencil create
plus add
minus remove dash subtract
close x x-mark
check checkmark
menu list bars-3 three-bars menu-2
more-horizontal ellipsis-horizontal ellipsis dots three-dots dots-three kebab-horizontal \
more-horiz overflow-menu-horizontal
more-vertical ellipsis-vertical dots-vertical three-dots-vertical dots-three-vertical \
kebab-vertical more-vert overflow-menu-vertical
chevron-left chevron-back caret-left
chevron-right chevron-forward caret-right
chevron-down keyboard-arrow-down caret-down
chevron-up keyboard-arrow-up caret-up
arrow-left arrow-back
arrow-right arrow-forward
download arrow-down-tray desktop-download
upload arrow-up-tray cloud-upload
refresh refresh-cw arrow-clockwise arrow-path sync renew
funnel filter-alt filter
star
heart favorite
lock lock-closed locked
eye visibility view
link link-2
copy content-copy document-duplicate
share share-android
info-circle information-circle information info
warning triangle-alert alert-triangle exclamation-triangle warning-alt alert
help-circle circle-help question-circle question-mark-circle question help
play play-arrow
pause debug-pause
terminal command-line
code code-bracket
git-branch branch source-control
bug bug-report debug
database circle-stack server data-base
cloud
globe globe-alt language earth
bar-chart chart-bar chart-column graph
cart shopping-cart
tag pricetag label
bookmark
camera photo-camera device-camera
image photo file-media
chat message-circle chat-bubble-left chatbubble comment
phone call telephone
map-pin location-on location geo-alt
wifi
battery battery-full battery-100
key
shield shield-check security
log-out logout sign-out box-arrow-right arrow-right-on-rectangle
sun light-mode sunny
moon dark-mode
"""
NAMES = {line.split()[0]: line.split() for line in _VOCABULARY.strip().splitlines()}


@dataclass(frozen=True)
class IconSet:
    name: str
    split: Split
    version: str
    variants: tuple[str, ...] = ("",)
    """Suffixes of its styles, such as filled or outlined."""
    false_friends: tuple[str, ...] = ()
    """Names under which it draws something else, such as a hash sign for "tag"."""

    @property
    def packages(self) -> dict[str, str]:
        return {f"@iconify-json/{self.name}": self.version}

    def meanings(self) -> list[str]:
        """The words of the vocabulary that this set can draw."""
        return [meaning for meaning in NAMES if self._find(meaning, "")]

    def svg(self, meaning: str, size: float, variant: str = "") -> str:
        """Labelled markup for an icon, or nothing if the set has none with that meaning."""
        name = self._find(meaning, variant)
        label = f'data-icon="{meaning}" data-set="{self.name}"'
        return self.drawing(name, size, label) if name else ""

    def drawing(self, name: str, size: float, attributes: str = "") -> str:
        """Markup for an icon by the set's own name for it."""
        icon = _read(self)[name]
        return (
            f'<svg {attributes} width="{size}" height="{size}" '
            f'viewBox="0 0 {icon["width"]} {icon["height"]}">{icon["body"]}</svg>'
        )

    def _find(self, meaning: str, variant: str) -> str | None:
        # Some sets have no plain name, only ones with a size.
        suffixes = (variant, "", *self.variants)
        stems = (name for name in NAMES[meaning] if name not in self.false_friends)
        names = (stem + suffix for stem in stems for suffix in suffixes)
        return next((name for name in names if name in _read(self)), None)


@functools.cache
def _read(icon_set: IconSet) -> dict[str, dict[str, Any]]:
    (folder,) = npm.install(icon_set.packages).values()
    data = json.loads((folder / "icons.json").read_bytes())
    size = {"width": data.get("width", 16), "height": data.get("height", 16)}
    icons = {name: size | icon for name, icon in data["icons"].items()}
    # An alias with more than a parent is a turned or mirrored icon.
    return icons | {
        name: icons[alias["parent"]]
        for name, alias in data.get("aliases", {}).items()
        if len(alias) == 1 and alias["parent"] in icons
    }


# A set that a program bundles is in that program's split. Tabler and Lucide both follow Feather.
ICON_SETS = (
    IconSet("lucide", "train", "1.2.164"),
    IconSet("tabler", "train", "1.2.46", ("", "-filled")),
    IconSet("bi", "train", "1.2.7", ("", "-fill"), ("phone",)),
    IconSet(
        "material-symbols",
        "train",
        "1.2.98",
        ("", "-outline", "-outline-rounded"),
        ("arrow-left", "arrow-right", "tag", "camera"),
    ),
    IconSet("codicon", "train", "1.2.74", false_friends=("settings",)),
    IconSet("octicon", "train", "1.2.36", ("-16", "-24"), ("settings", "ellipsis")),
    IconSet("ph", "held-out", "1.2.2", ("", "-bold", "-fill")),
    IconSet("heroicons", "held-out", "1.2.3", ("", "-solid")),
    IconSet("ion", "held-out", "1.2.7", ("", "-outline")),
    IconSet("carbon", "held-out", "1.2.30", false_friends=("key", "warning")),
)
