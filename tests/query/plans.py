"""A pricing page in HTML, whose values a test may change, and its screenshots."""

_VALUES = {
    "heading": 28,
    "gap": 16,
    "button": "#1d4ed8",
    "radius": 12,
    "above_cards": 24,
    "note": "<p>Cancel at any time</p>",
    "extra": "",
    "css": "",
}
_PLANS = [
    ("Starter", "One project", "Choose Starter"),
    ("Team", "Twenty projects", "Choose Team"),
    ("Company", "Unlimited projects", "Contact sales"),
]
_PAGE = """<!doctype html><style>
body {{ margin: 0; background: #f1f5f9; color: #0f172a; font: 14px/20px "Liberation Sans" }}
nav {{ display: flex; gap: 24px; padding: 14px 24px; background: #0f172a; color: #fff }}
main {{ padding: 24px }}
h1 {{ margin: 0; font-size: {heading}px; line-height: 1.2 }}
h2 {{ margin: 0; font-size: 18px; line-height: 24px }}
p {{ margin: 12px 0 0; color: #475569 }}
section {{ display: flex; gap: {gap}px; margin-top: {above_cards}px }}
article {{ width: 148px; padding: 16px; background: #fff; border-radius: {radius}px }}
button {{ margin-top: 16px; width: 100%; height: 36px; border: 0; border-radius: 6px;
  background: {button}; color: #fff; font: inherit }}
{css}</style>
<nav><span>Product</span><span>Pricing</span><span>Customers</span><span>Support</span></nav>
<main><h1>Pick your plan</h1><p>Every plan starts with a free month</p>
<section>{cards}</section>{note}{extra}</main>"""


def screenshot(browser, path, density=1, size=(640, 360), **changes):
    cards = "".join(
        f"<article><h2>{name}</h2><p>{limit}</p><button>{action}</button></article>"
        for name, limit, action in _PLANS
    )
    viewport = dict(zip(("width", "height"), size, strict=True))
    with browser.new_context(viewport=viewport, device_scale_factor=density) as context:
        tab = context.new_page()
        tab.set_content(_PAGE.format(cards=cards, **_VALUES | changes))
        tab.screenshot(path=path)
    return path
