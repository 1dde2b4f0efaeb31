"""The words that people describe a target with. Patterns are matched without regard to case."""

import re
from typing import get_args

from foveal.schema.base import Role
from foveal.schema.elements import ColourName

_FIELD = r"(?:(?:text|input|entry|form) ?)*(?:field|box|input|area)|input|text ?(?:box|area)"

# The first that fits wins. No roles means that the word says only "something on the screen".
ROLE_WORDS: list[tuple[str, tuple[Role, ...]]] = [
    (r"(?:check|tick) ?box|(?<=checked )box|(?<=ticked )box", ("checkbox", "toggle")),
    (r"radio(?: button| option)?", ("radio",)),
    (r"(?:toggle|switch)(?: button| switch)?", ("toggle", "checkbox")),
    (r"(?:drop[- ]?down|combo|select|picker|selector)(?: ?(?:box|menu|list|button))?", ("select",)),
    (rf"{_FIELD}|(?<=search )bar", ("input", "select")),
    (r"(?:icon|symbol|glyph|logo)(?: button)?", ("icon",)),
    (r"button|btn", ("button", "icon")),
    (r"(?:hyper)?link", ("link",)),
    (r"tab", ("tab",)),
    (r"(?:menu|list) (?:item|entry|option)|menu(?: ?bar)?|options?|item|entry|choice|command", ()),
    (r"label|text|word|heading|title|control|element|thing|one", ()),
]
FIELDS: tuple[Role, ...] = ("input", "select")
CHECKABLES: tuple[Role, ...] = ("checkbox", "toggle", "radio")

POINTING = (
    r"(?:(?:double|right|left|single|long)[- ]?)?(?:click|tap|press)(?:ing)?(?: on| at| in(?:side)?"
    r"| into)?|hit|select|choose|pick|hover(?: over| on)?|(?:navigate|go|switch|move|scroll) to"
)
SEEKING = (
    r"where(?:'s| is| are| (?:do|can|should) (?:i|we|you)(?: find| see)?| to)|find|locate|show me"
    r"|look for|point (?:to|at)|(?:what are the |the )?(?:coordinates|position|location) of"
    r"|focus(?: on)?|open"
)
TYPING = r"type(?: in)?|enter|input|write|paste|fill(?: in| out)?"
MARKING = r"(?:un)?(?:check|tick)|toggle|enable|disable|(?:turn|switch) o(?:n|ff)"
FILLER = r"the|a|an|this|that|my|your|its|their|please|now|then|again|small|big"

WINDOWS = r"dialog(?:ue)?(?: box)?|modal|pop-?up|alert|banner|notification|prompt|window"
# Parts of a screen, and where they usually are.
PARTS: list[tuple[str, str]] = [
    (r"(?:menu|tool|title|tab|nav(?:igation)?) ?bar|header", "top"),
    (r"status ?bar|footer", "bottom"),
    (rf"{WINDOWS}|side ?bar|panel?|menu|drop-?down|list|screen|page|image|picture|photo", ""),
    (r"screenshot|form|section|group|card|row|column|table|area", ""),
]

RELATIONS = {
    "below": r"(?:under(?:neath)?|below|beneath)",
    "above": r"(?:above|on top of)",
    "left": r"(?:(?:to|on|at) the )?left of|before",
    "right": r"(?:(?:to|on|at) the )?right of|after",
    "beside": r"next to|beside|near|adjacent to|closest to|nearest(?: to)?",
}
SIDES = {
    "top": "top|upper",
    "bottom": "bottom|lower",
    "left": "left",
    "right": "right",
    "centre": "cent(?:er|re|ral)|middle",
}
ORDINALS = {
    name: number
    for number, name in enumerate(
        ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth"), 1
    )
} | {"tenth": 10, "last": -1, "final": -1}
EXTREMES = {
    "leftmost": ("across", 1),
    "rightmost": ("across", -1),
    "topmost": ("down", 1),
    "bottommost": ("down", -1),
    "largest": ("size", -1),
    "biggest": ("size", -1),
    "smallest": ("size", 1),
}
COLOURS = {name: name for name in get_args(ColourName)} | {"gray": "grey"}
STATES = {"checked": True, "ticked": True, "selected": True, "unchecked": False, "unticked": False}

_CHINESE_SIDES = {"上": "top", "下": "bottom", "左": "left", "右": "right"}
_CHINESE_RELATIONS = {
    "下[方面边]": "under",
    "上[方面边]": "above",
    "左[侧面边]": "left of",
    "右[侧面边]": "right of",
    "旁边?|附近": "next to",
    "[中里内上]": "in",
}
_CHINESE_ROLES = {
    "复选框|勾选框": "checkbox",
    "单选(?:框|按钮)": "radio",
    "开关": "toggle",
    "下拉(?:框|菜单|列表)": "dropdown",
    "输入框|文本框|(?<=搜索)[框栏]": "field",
    "图标": "icon",
    "按钮": "button",
    "链接": "link",
    "选项卡|标签页": "tab",
    "菜单项?|选项": "item",
    "对话框|弹窗": "dialog",
    "窗口": "window",
}


def in_english_order(sentence: str) -> str:
    """Put the frame of a Chinese request into English. Its labels stay as they are."""
    text = re.sub(r"^请|(?:在哪[里儿]?)?[？?。]*$", "", sentence)
    text = re.sub(r"^在.+?[中里]输入.*", lambda said: re.split("[中里]输入", said[0])[0][1:], text)
    text = re.sub(r"^(?:[点单双]击|点一下|按下|选择|打开|找到)(?=.)", "", text)
    place = ""
    if corner := re.search(r"([左右])([上下])[角方]的?", text):
        place = f" at {_CHINESE_SIDES[corner[2]]} {_CHINESE_SIDES[corner[1]]}"
        text = text[corner.end() :]
    for pattern, relation in _CHINESE_RELATIONS.items():
        text = re.sub(rf"^(.+?)(?:{pattern})的(.+)", rf"\2 {relation} \1", text)
    for number, name in zip("一二三四五六七八九十", ORDINALS, strict=False):
        text = text.replace(f"第{number}个", f"{name} ")
    text = text.replace("最后一个", "last ")
    for pattern, role in _CHINESE_ROLES.items():
        text = re.sub(rf"(?:{pattern})(?= |$)", f" {role}", text)
    return text + place
