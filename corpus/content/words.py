"""Fills templates with seeded words, numbers and ids.

`@{noun}` is a new noun each time, `@{noun1}` the same one throughout a template, `@{Noun}` starts
with a capital and `@{NOUN}` is all capitals.
"""

import re
import string
import unicodedata
from collections.abc import Callable

from corpus.dice import Dice

_LISTS = {
    "noun": """account agent alert archive asset audit backup badge bucket budget
        build buffer cache campaign cart channel client cluster column comment config contact
        contract coupon cursor customer dataset device digest document domain draft driver engine
        event export feed field filter folder frame gateway graph group handler header image
        incident invoice issue item job journal kernel key label layer ledger license limit link
        market member message metric model module network node note object offset order packet page
        parcel partner payment pipeline plan player plugin pool product profile project queue
        quota record refund region release report request review role route rule sample
        schedule schema secret sensor server session shipment signal snapshot socket source stream
        supplier survey table task team template tenant thread ticket token topic user vendor
        version volume voucher wallet webhook widget window worker workflow zone""",
    "verb": """add apply approve archive assign build cancel check clear close collect compare
        connect convert copy create decode delete deploy disable edit enable encode export fetch
        filter find flush format import inspect install invite join list load lock merge move
        notify open parse pause publish query read refresh remove rename render reset resize
        resolve restore retry review save scan send share sort split start stop submit sync track
        update upload validate verify view write""",
    "adjective": """active annual automatic available basic blocked cached current custom daily
        default duplicate empty expired external failed frozen global hidden idle inactive internal
        invalid large latest legacy local manual missing monthly new next offline optional overdue
        pending primary private public quick raw recent remote required secure shared slow stale
        temporary unique unknown unused urgent valid weekly""",
    "first": """Aaliyah Ahmed Aiko Amara Anders Beatriz Bjorn Camille Chen Chloé Dmitri Divya Elif
        Emeka Farah Felix Giulia Gustavo Hana Hugo Ilya Imani Ingrid Jamal José Jun Kavya Kofi Lars
        Leila Liam Mateo Mei Nadia Noah Olga Omar Priya Quentin Rafael Rosa Sven Tariq Thandi Uma
        Valeria Viktor Wei Ximena Yara Yusuf Zoe""",
    "last": """Abbott Adeyemi Alvarez Baptiste Bergmann Brooks Castillo Chowdhury Dubois Eriksen
        Fitzgerald Fujita García Gupta Haddad Hoffman Ibrahim Ivanova Jansen Kim Kowalski Lindqvist
        Lloyd McAllister Mensah Müller Nakamura Nguyen Novak O'Neill Okafor Papadakis Quinn Rahman
        Rossi Santos Schwartz Tanaka Underwood Vasquez Walsh Xu Yilmaz Zhang""",
    "city": """Accra Adelaide Austin Bergen Bogotá Bristol Busan Cairo Calgary Denver Dublin Geneva
        Hanoi Izmir Jakarta Kraków Kyoto Lagos Leipzig Lima Lyon Malmö Mumbai Nairobi Oslo Perth
        Porto Quito Seattle Tallinn Turin Utrecht Valencia Zürich""",
    "brand": """Aldera Brightloom Cinderbox Dovetale Elmstack Fjordly Glimmr Hexwell Ionquay
        Juniperq Kitewire Lumora Mossbyte Nimbrel Oakrun Pixelfen Quarzo Rivetly Saltmarsh Tidewick
        Umbrix Vellum Wrenly Xylo Yarrow Zephra""",
    "month": "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec",
    "folder": "src lib app core api utils tests internal pkg services components scripts docs",
    "extension": "py ts js go rs json yaml md tsx css sql toml sh txt log csv",
    "method": "GET GET GET POST POST PUT PATCH DELETE",
    "operator": "< <= > >= == !=",
    "unit": "B kB KB MB MiB GB",
}
WORDS = {kind: words.split() for kind, words in _LISTS.items()}

_PATTERNS = {
    "name": ["@{first} @{last}"],
    "login": ["@{given}", "@{given}@{small}", "@{given}.@{family}", "@{family}_@{given}"],
    "email": ["@{login}@@{domain}"],
    "domain": ["@{slug}.example", "@{noun}.example.com", "example.org", "@{slug}.test"],
    "host": ["@{noun}-@{small}", "@{slug}-dev", "ip-10-@{small}-@{byte}", "@{noun}0@{digit}"],
    "ip": ["10.@{byte}.@{byte}.@{byte}", "192.168.@{small}.@{byte}", "203.0.113.@{byte}"],
    "url": ["https://@{domain}/@{noun}s/@{number}", "https://@{domain}/@{verb}?@{noun}=@{code}"],
    "endpoint": [
        "/api/v@{digit}/@{noun}s/@{number}",
        "/@{noun}s/@{verb}",
        "/@{noun}s?page=@{small}",
    ],
    "snake": ["@{noun}", "@{noun}_@{noun}", "@{adjective}_@{noun}", "@{noun}_id", "max_@{noun}s"],
    "camel": ["@{noun}", "@{noun}@{Noun}", "@{adjective}@{Noun}", "@{noun}Id", "is@{Adjective}"],
    "type": ["@{Noun}", "@{Noun}@{Noun}", "@{Adjective}@{Noun}"],
    "file": ["@{snake}.@{extension}", "@{camel}.@{extension}", "@{noun}-@{noun}.@{extension}"],
    "path": ["@{folder}/@{file}", "@{folder}/@{noun}s/@{file}", "@{folder}/@{folder}/@{file}"],
    "branch": ["main", "develop", "fix/@{noun}-@{noun}", "feat/@{verb}-@{noun}", "v@{version}"],
    "version": [
        "@{digit}.@{small}.@{digit}",
        "0.@{small}.@{small}",
        "@{digit}.@{digit}.0-rc@{digit}",
    ],
    "id": ["#@{number}", "@{letters}-@{number}", "@{hash}", "@{code}", "@{noun}_@{code}"],
    "uuid": ["@{hash}@{digit}-@{quad}-4@{digit}e@{digit}-@{quad}-@{quad}@{quad}@{quad}"],
    "date": [
        "@{iso}",
        "@{month} @{day}, @{year}",
        "@{day} @{month} @{year}",
        "@{mm}/@{dd}/@{year}",
    ],
    "iso": ["@{year}-@{mm}-@{dd}"],
    "clock": ["@{hour}:@{sixty}"],
    "time": ["@{clock}:@{sixty}"],
    "ago": ["@{small} min ago", "@{day} days ago", "@{digit}h ago", "Yesterday", "Just now"],
    "money": ["$@{amount}", "€@{amount}", "£@{amount}", "@{amount} USD", "-$@{amount}"],
    "percent": ["@{small}%", "@{small}.@{digit}%", "+@{decimal}%", "-@{decimal}%"],
    "size": ["@{byte} @{unit}", "@{decimal} @{unit}"],
    "duration": ["@{byte}ms", "@{decimal}s", "@{digit}m @{sixty}s", "@{number} ms"],
    "phone": ["+1 (@{digit}@{sixty}) 555-01@{sixty}", "+44 7700 900@{digit}@{sixty}"],
    "title": ["@{Noun}s", "@{Adjective} @{noun}s", "@{Noun} @{noun}s", "@{Adjective} @{Noun}s"],
    "action": ["@{Verb}", "@{Verb}", "@{Verb} @{noun}", "@{Verb} all", "New @{noun}"],
    "option": ["@{Verb} @{adjective} @{noun}s", "@{Adjective} @{noun}s", "@{Verb} on @{verb}"],
    "error": [
        "@{noun} '@{snake}' not found",
        "cannot @{verb} @{adjective} @{noun} (code @{byte})",
        "failed to @{verb} @{noun}: timed out after @{duration}",
        "expected @{small} @{noun}s, got @{digit}",
        'permission denied for "@{path}"',
        "connection to @{ip}:@{number} refused",
    ],
    "sentence": [
        "@{Verb} the @{adjective} @{noun} before you @{verb} it.",
        "Only @{adjective} @{noun}s can @{verb} this @{noun}.",
        "We couldn't @{verb} @{small} @{noun}s; try again at @{clock}.",
        "Do you want to @{verb} all @{adjective} @{noun}s?",
        "Your @{noun} (@{id}) is @{adjective} until @{date}.",
        "@{first} asked to @{verb} & @{verb} the @{noun}.",
        "Each @{noun} needs at least one @{adjective} @{noun}!",
    ],
}


def _plain(word: str) -> str:
    return re.sub("[^a-z]", "", unicodedata.normalize("NFD", word.lower()))


_MAKERS: dict[str, Callable[[Dice], object]] = {
    "digit": lambda dice: dice.integer(1, 9),
    "small": lambda dice: dice.integer(2, 99),
    "byte": lambda dice: dice.integer(0, 255),
    "number": lambda dice: dice.integer(100, dice.choice((999, 9999, 65535))),
    "count": lambda dice: f"{dice.integer(0, 10 ** dice.integer(1, 6)):,}",
    "decimal": lambda dice: f"{dice.uniform(0, 40):.{dice.integer(1, 2)}f}",
    "amount": lambda dice: f"{dice.uniform(1, 10 ** dice.integer(2, 4)):,.2f}",
    "year": lambda dice: dice.integer(2019, 2031),
    "day": lambda dice: dice.integer(2, 28),
    "dd": lambda dice: f"{dice.integer(1, 28):02}",
    "mm": lambda dice: f"{dice.integer(1, 12):02}",
    "hour": lambda dice: f"{dice.integer(0, 23):02}",
    "sixty": lambda dice: f"{dice.integer(0, 59):02}",
    "hash": lambda dice: dice.string("0123456789abcdef", 7),
    "quad": lambda dice: dice.string("0123456789abcdef", 4),
    "letters": lambda dice: dice.string(string.ascii_uppercase, 3),
    "code": lambda dice: dice.string(string.ascii_letters + string.digits * 2, dice.integer(6, 10)),
    "given": lambda dice: _plain(dice.choice(WORDS["first"])),
    "family": lambda dice: _plain(dice.choice(WORDS["last"])),
    "slug": lambda dice: dice.choice(WORDS["brand"]).lower(),
}


def fill(dice: Dice, *templates: str) -> str:
    """One of the templates, with its blanks filled."""
    bound: dict[str, str] = {}

    def blank(match: re.Match[str]) -> str:
        kind, key = match[1], match[0].lower()
        word = bound.get(key) or _draw(dice, kind.lower())
        if match[2]:
            bound[key] = word
        if kind.isupper():
            return word.upper()
        return word[0].upper() + word[1:] if kind[0].isupper() else word

    return re.sub(r"@\{([A-Za-z]+)(\d?)\}", blank, dice.choice(templates))


def several(dice: Dice, low: int, high: int, *templates: str) -> list[str]:
    """From `low` to `high` fillings, all different unless the templates allow too few."""
    count = dice.integer(low, high)
    return list(dict.fromkeys(fill(dice, *templates) for _ in range(count * 3)))[:count]


def _draw(dice: Dice, kind: str) -> str:
    if kind in WORDS:
        return dice.choice(WORDS[kind])
    return fill(dice, *_PATTERNS[kind]) if kind in _PATTERNS else str(_MAKERS[kind](dice))
