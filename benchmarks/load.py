"""Many clients on one `foveal serve`, with real OCR: python -m benchmarks.load

Exits with 1 if an answer is wrong, /health is slow, or memory grows or passes its limit.
"""

import argparse
import asyncio
import hashlib
import io
import itertools
import random
import statistics
import sys
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import httpx2
import psutil
from PIL import PngImagePlugin

from benchmarks.screenshots import Shot, screenshots
from tests.serving.running import ANALYZE, Served, serving
from tests.website import eventually

MOST_MB = 1500
MOST_GROWTH = 1.15
SLOWEST_HEALTH_SECONDS = 1
FEWEST_WORDS_RIGHT = 0.9
SHARE_REPEATED = 0.5


class Upload(NamedTuple):
    data: bytes
    text: str


@dataclass
class Tally:
    outcomes: Counter[str] = field(default_factory=Counter)
    seconds: list[float] = field(default_factory=list)
    health: list[float] = field(default_factory=list)
    megabytes: list[float] = field(default_factory=list)


def unseen_uploads() -> Iterator[Upload]:
    """The screenshots in turn, each with a hash of its own, so that it has to be read."""
    files = [(_png(shot), shot.text) for shot in screenshots().values()]
    for number, (data, text) in enumerate(itertools.cycle(files)):
        note = io.BytesIO()
        PngImagePlugin.putchunk(note, b"tEXt", b"copy\0%d" % number)
        end_of_header = 33
        yield Upload(data[:end_of_header] + note.getvalue() + data[end_of_header:], text)


def _png(shot: Shot) -> bytes:
    encoded = io.BytesIO()
    shot.image.save(encoded, "PNG")
    return encoded.getvalue()


def judge(reply: httpx2.Response, upload: Upload) -> str:
    if reply.status_code in (429, 503) and reply.headers.get("Retry-After", "").isdigit():
        return "told to retry"
    if reply.status_code != 200:
        return f"failed with {reply.status_code}"
    evidence, drawn = reply.json(), Counter(upload.text.split())
    read = Counter(word for seen in evidence["observations"] for word in seen["text"].split())
    is_ours = evidence["images"][0]["sha256"] == hashlib.sha256(upload.data).hexdigest()
    is_right = (drawn & read).total() >= FEWEST_WORDS_RIGHT * drawn.total()
    return "correct" if is_ours and is_right else "wrong"


def connect(served: Served) -> httpx2.AsyncClient:
    return httpx2.AsyncClient(base_url=served.url, timeout=600, trust_env=False)


async def send_together(served: Served, upload: Upload, clients: int) -> Counter[str]:
    async with connect(served) as http:
        posts = [http.post(ANALYZE, files={"images": upload.data}) for _ in range(clients)]
        return Counter(judge(reply, upload) for reply in await asyncio.gather(*posts))


async def press(served: Served, unseen: Iterator[Upload], clients: int, seconds: float) -> Tally:
    tally, rng, answered = Tally(), random.Random(0), []
    end = time.monotonic() + seconds

    async def client(http: httpx2.AsyncClient) -> None:
        while (start := time.monotonic()) < end:
            repeats = answered and rng.random() < SHARE_REPEATED
            upload = rng.choice(answered) if repeats else next(unseen)
            try:
                reply = await http.post(ANALYZE, files={"images": upload.data})
            except httpx2.HTTPError as error:
                tally.outcomes[f"failed with {type(error).__name__}"] += 1
                return
            tally.outcomes[judge(reply, upload)] += 1
            if reply.is_success:
                answered.append(upload)
                tally.seconds.append(time.monotonic() - start)
            await asyncio.sleep(int(reply.headers.get("Retry-After", 0)))

    async with connect(served) as http, connect(served) as probe:
        process = psutil.Process(served.process.pid)
        everyone = asyncio.gather(*(client(http) for _ in range(clients)))
        while not everyone.done():
            start = time.monotonic()
            (await probe.get("/health")).raise_for_status()
            tally.health.append(time.monotonic() - start)
            tally.megabytes.append(process.memory_info().rss / 1e6)
            await asyncio.sleep(0.1)
        await everyone
    return tally


def report(tally: Tally, together: Counter[str], computed: float) -> bool:
    def spread(values: list[float], unit: str, scale: float = 1) -> str:
        return (
            f"median {statistics.median(values) * scale:.1f}, most {max(values) * scale:.1f} {unit}"
        )

    def listed(outcomes: Counter[str]) -> str:
        return ", ".join(f"{count} {outcome}" for outcome, count in outcomes.most_common())

    size = len(tally.megabytes) // 4
    quarters = [statistics.median(tally.megabytes[n * size : (n + 1) * size]) for n in range(4)]
    rows = [
        ("Requests", listed(tally.outcomes), set(tally.outcomes) <= {"correct", "told to retry"}),
        ("Time to an answer", spread(tally.seconds, "s"), True),
        ("/health", spread(tally.health, "ms", 1000), max(tally.health) < SLOWEST_HEALTH_SECONDS),
        ("Peak memory", f"{max(tally.megabytes):.0f} MB", max(tally.megabytes) < MOST_MB),
        (
            "Median memory by quarter",
            ", ".join(f"{one:.0f}" for one in quarters) + " MB",
            quarters[3] <= MOST_GROWTH * quarters[1],  # The first quarter is the warm-up.
        ),
        (
            "Identical requests at once",
            f"{listed(together)}, {computed:.0f} computed",
            set(together) == {"correct"} and computed == 1,
        ),
    ]
    print("| Measure | Result |\n|---|---|")
    for name, value, holds in rows:
        print(f"| {name} | {value}{'' if holds else ' (FAILS)'} |")
    return all(holds for *_, holds in rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=120)
    parser.add_argument("--clients", type=int, default=32)
    options, unseen = parser.parse_args(), unseen_uploads()
    with serving() as served:
        eventually(lambda: served.http.get("/ready").is_success)
        together = asyncio.run(send_together(served, next(unseen), options.clients))
        computed = served.metric("foveal_analyses_total", cache="miss")
        tally = asyncio.run(press(served, unseen, options.clients, options.seconds))
    sys.exit(0 if report(tally, together, computed) else 1)


if __name__ == "__main__":
    main()
