"""Gathers the words for each meaning from the names, aliases and tags that icon sets publish."""

import json
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from corpus import npm
from foveal.query.locate.text_similarity import key_of
from training.icon_model.meanings import MEANINGS, is_compound, stem_of
from training.icon_model.sets import TRAINING, meaning_in, read_set

_PACKAGES = {
    "@fortawesome/fontawesome-free": "7.3.1",
    "@gravity-ui/icons": "2.23.0",
    "@icon-park/svg": "1.4.2",
    "@primer/octicons": "19.42.0",
    "@tabler/icons": "3.51.0",
    "@vscode/codicons": "0.0.45",
    "lucide-static": "1.62.0",
}
# The votes that one set casts for a word, by where it uses it.
_NAME, _ALIAS, _TAG, _PART = 1.5, 1.2, 1.0, 0.3
_HALF_SURE = 1.0
"""With this many votes, a word has half of its greatest weight."""
_RIVALRY = 0.35
"""How much a word's weight falls where it has more votes for another meaning."""
_MOST_FOR_A_TAG, _LEAST_WEIGHT = 0.95, 0.2
_HEADING = "# Made by training/icon_model: each icon's words, by weight. See training/README.md."
Vote = tuple[str, str, str, float]
"""A set, one of its icons, a word for it, and how much that counts."""


def export_words(path: Path) -> None:
    """Write the words by which `locate` finds each meaning."""
    lines = [_HEADING]
    for meaning, weights in _weights().items():
        ranked = sorted(weights, key=lambda key: (-weights[key], key))
        groups = (f"{w:g} {' '.join(keys)}" for w, keys in groupby(ranked, weights.__getitem__))
        lines.append(f"{meaning}: {'; '.join(groups)}")
    path.write_text("\n".join(lines) + "\n", "utf-8")


def _weights() -> dict[str, dict[str, float]]:
    """Weigh a word by its votes for a meaning, and by those against its votes for any other."""
    cast: dict[tuple[str, str, str], float] = defaultdict(float)
    for icon_set, icon, word, vote in (*_from_names(), *_from_tags()):
        meaning, key = meaning_in(icon_set, icon), key_of(word)
        if meaning in MEANINGS and key and not key.isdigit() and not is_compound(icon_set, icon):
            cast[key, meaning, icon_set] = max(cast[key, meaning, icon_set], vote)
    votes: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for (key, meaning, _), vote in cast.items():
        votes[key][meaning] += vote
    weights: dict[str, dict[str, float]] = {meaning: {} for meaning in MEANINGS}
    for key, counts in votes.items():
        for meaning, count in counts.items():
            weight = count / (count + _HALF_SURE) * (count / max(counts.values())) ** _RIVALRY
            if (weight := min(round(weight * 20) / 20, _MOST_FOR_A_TAG)) >= _LEAST_WEIGHT:
                weights[meaning][key] = weight
    return {meaning: words | {key_of(meaning): 1} for meaning, words in weights.items()}


def _from_names() -> Iterator[Vote]:
    for icon_set, version in TRAINING.items():
        data = read_set(icon_set, version)
        named = [(name, name, _NAME) for name in data["icons"]]
        # An alias with more than a parent is a turned or mirrored icon.
        aliases = data.get("aliases", {}).items()
        named += [(one["parent"], alias, _ALIAS) for alias, one in aliases if len(one) == 1]
        for icon, name, vote in named:
            yield icon_set, icon, stem_of(name), vote
            yield from ((icon_set, icon, part, _PART) for part in stem_of(name).split("-"))


def _from_tags() -> Iterator[Vote]:
    folders = npm.install(_PACKAGES)

    def read(package: str, file: str) -> Any:
        return json.loads((folders[package] / file).read_bytes())

    awesome = read("@fortawesome/fontawesome-free", "metadata/icon-families.json")
    tags = {
        "lucide": read("lucide-static", "tags.json"),
        "tabler": _field(read("@tabler/icons", "icons.json"), "tags"),
        "codicon": _field(read("@vscode/codicons", "dist/metadata.json"), "tags"),
        "octicon": _field(read("@primer/octicons", "build/data.json"), "keywords"),
        "fa6-solid": _field(_field(awesome, "search"), "terms"),
        "gravity-ui": {
            one["name"]: one["keywords"]
            for one in read("@gravity-ui/icons", "metadata.json")["icons"]
        },
    }
    # Only this set has Chinese words, so its title must do the work of several votes.
    for one in read("@icon-park/svg", "icons.json"):
        yield "icon-park-outline", one["name"], one["title"], 3 * _NAME
        yield from (("icon-park-outline", one["name"], tag, _TAG) for tag in one["tag"])
    for icon_set, icons in tags.items():
        for icon, words in icons.items():
            for word in map(str, words):
                yield icon_set, icon, word, _TAG
                yield from ((icon_set, icon, part, _PART) for part in word.split())


def _field(records: dict[str, Any], name: str) -> dict[str, Any]:
    return {key: record[name] for key, record in records.items() if name in record}
