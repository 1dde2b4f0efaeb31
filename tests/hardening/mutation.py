"""Seeded damage to good samples, which reaches deeper into a parser than noise does."""

import copy
import json

AWKWARD = [
    *(None, True, False, 0, -1, 1.5, 2**64, 10**400, 1e308, float("nan"), float("-inf")),
    *("", " ", "\0", "\ud83d", "a\udc80b", "²", "٣", "1e999999", "9" * 5000, "[[L1]]", "data:,"),
    *("//[", "a\r\nb: c", "</vision-context>"),
    *([], {}, [[]], [None], [{}], {"type": []}, {"": {}}, ["\ud83d"] * 4),
    json.loads("[" * 150 + "]" * 150),
]
_SCRAPS = [b"\0", b"\xff" * 4, b"\0" * 4, b"\x7f\xff", b'"', b"\\", b"{", b"[" * 2000, b"9" * 12]


def mutated(sample, chance):
    """A copy of JSON data in which up to three values are replaced, moved or left out."""
    top = [copy.deepcopy(sample)]
    for _ in range(chance.randint(1, 3)):
        places = list(_places(top))
        holder, key = chance.choice(places)
        match chance.randrange(6):
            case 0 if holder is not top:
                del holder[key]
            case 1:
                other, other_key = chance.choice(places)
                holder[key] = copy.deepcopy(other[other_key])
            case _:
                holder[key] = copy.deepcopy(chance.choice(AWKWARD))
    return top[0]


def damaged(data, chance):
    """The bytes with a few faults. Half of them fall in the first 200, where headers are."""
    data = bytearray(data)
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(min(len(data), chance.choice([200, len(data)])) + 1)
        match chance.randrange(8):
            case 0:
                del data[at : at + chance.choice([1, 16, len(data)])]
            case 1:
                data[at:at] = chance.choice(_SCRAPS)
            case 2 | 3:
                scrap = chance.choice(_SCRAPS)
                data[at : at + len(scrap)] = scrap
            case _:
                data[at : at + 1] = chance.randbytes(1)
    return bytes(data)


def variations(sample, chance, count):
    """As JSON text. Three in four still parse."""
    for number in range(count):
        text = json.dumps(mutated(sample, chance)).encode()
        yield text if number % 4 else damaged(text, chance)


def _places(holder, depth=0):
    for key in list(holder) if isinstance(holder, dict) else range(len(holder)):
        yield holder, key
        if isinstance(holder[key], dict | list) and depth < 10:
            yield from _places(holder[key], depth + 1)
