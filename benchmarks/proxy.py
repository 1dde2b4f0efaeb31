"""What the proxy adds to the first byte, beside a direct connection: python -m benchmarks.proxy

Exits with 1 if a median is over its limit. The history's images are read once, by the mock
backend, before the clock starts: a replay does not depend on who read them.
"""

import io
import json
import random
import statistics
import sys
import time

import httpx2
from PIL import Image

from benchmarks.screenshots import screenshots
from tests.provider import Provider, accept
from tests.proxy.talking import MESSAGES, image_block, proxying, user

ROUNDS = 40
SCREENSHOTS = 20


def conversation(images: list[bytes]) -> bytes:
    """About as much text as 25,000 tokens, which a coding agent sends early in a session."""
    words = "def main(): return 'a line of code'\n" * 70
    messages = [user(words) for _ in range(40)] + [user(image_block(one)) for one in images]
    return json.dumps({"model": "text-model", "messages": messages}).encode()


def desktops() -> list[bytes]:
    """Each with a photo-like patch of its own, which gives it the weight of a real screenshot."""
    desktop, files = screenshots()["Desktop, 1080p"].image, []
    for seed in range(SCREENSHOTS):
        patch = Image.frombytes("RGB", (320, 240), random.Random(seed).randbytes(320 * 240 * 3))
        desktop.paste(patch)
        desktop.save(encoded := io.BytesIO(), "PNG")
        files.append(encoded.getvalue())
    return files


def first_byte_ms(client: httpx2.Client, url: str, body: bytes) -> float:
    start = time.perf_counter()
    with client.stream("POST", url + MESSAGES, content=body) as answer:
        elapsed = time.perf_counter() - start
        answer.raise_for_status().read()
    return elapsed * 1000


def main() -> int:
    cases = [
        ("no images", conversation([]), 10),
        (f"{SCREENSHOTS} screenshots, seen", conversation(desktops()), 100),
    ]
    print(f"{'request':22}{'MB':>6}{'direct':>9}{'proxied':>9}{'added':>9}{'limit':>7}  (ms)")
    over = False
    with Provider() as provider, proxying(provider, FOVEAL_BACKEND="mock") as proxy:
        provider.handle = accept
        for name, body, limit in cases:
            client, urls = proxy.served.http, (provider.url, proxy.served.url)
            rounds = []
            for _ in range(ROUNDS + 1):
                provider.requests.clear()
                rounds.append([first_byte_ms(client, url, body) for url in urls])
            assert provider.requests[-1].data.count(b"mock text\\n") == body.count(b'"base64"')
            direct, proxied = map(statistics.median, zip(*rounds[1:], strict=True))
            figures = "".join(f"{ms:9.1f}" for ms in (direct, proxied, proxied - direct))
            print(f"{name:22}{len(body) / 1e6:6.1f}{figures}{limit:7}")
            over |= proxied - direct >= limit
    return int(over)


if __name__ == "__main__":
    sys.exit(main())
