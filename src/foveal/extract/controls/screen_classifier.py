"""Classifies a picture as a user interface or not, where the caller did not say."""

import re
from collections.abc import Sequence
from itertools import pairwise

from foveal.extract.controls.candidates import CHECKABLE_ROLES, ControlCandidate
from foveal.extract.controls.spatial_index import SpatialIndex
from foveal.page.scene import Scene

_TERMINAL_SHARE = 0.9
_PRINTED_PAGE = 0.25
_FEW = 4
_WORD = re.compile(r"[^\W\d_]{2}")
_NAVIGATION = {"close", "menu", "search", "more", "more vertical", "settings", "refresh", "filter"}
_NAVIGATION |= {"chevron down", "chevron left", "chevron right"}
_ACTION = re.compile(
    r"(?:ok|cancel|save|submit|send|apply|close|continue|next|done|retry|try again|accept|allow"
    r"|delete|download|search|buy|get started|(?:sign|log) ?(?:in|up|out))\b"
    r"|确定|取消|保存|登录|提交|搜索",
    re.I,
)


def may_be_interface(scene: Scene) -> bool:
    """Return False for photos, paper, PDF pages and terminals, before any work is done."""
    letters = sum(len(text.text) for text in scene.lines)
    on_grid = sum(len(t.text) for t in scene.lines if t.is_monospaced)
    if on_grid >= _TERMINAL_SHARE * letters or scene.picture.text_layer:
        return False
    return scene.image_type == "drawn"


def is_interface(scene: Scene, controls: Sequence[ControlCandidate], em: float) -> bool:
    """Return whether the controls are evidence enough of an interface.

    A logo, a legend or a diagram's node each pass for a control, so one is seldom enough.
    """
    certain = [c for c in controls if c.certain and c.role != "icon" and _WORD.search(c.text)]
    if any(map(_is_strong_evidence, certain)):
        return True
    icons = {c.text for c in controls if c.role == "icon" and c.certain} - {""}
    signs = {control.role for control in certain} | (icons & _NAVIGATION)
    if len(icons) >= _FEW:
        signs.add("icon")
    if len(icons) > 1 and sum(control.role == "link" for control in controls) >= _FEW:
        signs.add("link")
    if _is_dense_text(scene):  # Its headings pass for tabs.
        signs.discard("tab")
    return len(signs) > 1 or _has_group(certain, em)


def _is_dense_text(scene: Scene) -> bool:
    printed = sum(text.box.area for text in scene.lines)
    return len(scene.lines) > _FEW and printed > _PRINTED_PAGE * scene.grey.size


def _is_strong_evidence(control: ControlCandidate) -> bool:
    """Return whether this control alone shows that the picture is an interface."""
    if control.role == "button":
        return bool(_ACTION.match(control.text))
    if control.role in CHECKABLE_ROLES:
        return control.role == "toggle" or bool(control.checked)
    return control.role in ("input", "select") and control.text != control.value


def _has_group(controls: Sequence[ControlCandidate], em: float) -> bool:
    """Return whether there are buttons side by side, or checkables in a list."""
    for a, b in pairwise(SpatialIndex(controls)):
        if a.role == b.role and abs(a.box.height - b.box.height) <= 1:
            is_next = abs(a.box.y1 - b.box.y1) <= 1 and 0 < b.box.x1 - a.box.x2 < 1.5 * em
            is_under = abs(a.box.x1 - b.box.x1) <= 1 and b.box.y1 - a.box.y2 < 3 * em
            if (a.role == "button" and is_next) or (a.role in CHECKABLE_ROLES and is_under):
                return True
    return False
