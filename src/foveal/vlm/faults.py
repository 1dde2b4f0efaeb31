"""Classifies a model's failures, and gives each its reason and its remedy."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from foveal.errors import Reason


class _FaultKind(NamedTuple):
    reason: Reason
    what: str
    remedy: str


_ANOTHER = "or choose another model with FOVEAL_MODEL."
_KINDS = {
    "no_key": _FaultKind("no_api_key", "needs a key", "{key}"),
    "wrong_key": _FaultKind("auth", "refused the key", "Check the key and what it may use. {key}"),
    "no_credit": _FaultKind(
        "auth", "has no credit left for this key", "Add credit to the account."
    ),
    "rate_limit": _FaultKind(
        "rate_limited", "is limiting requests", "Wait, or add fallback models."
    ),
    "timeout": _FaultKind(
        "upstream", "did not answer in time", f"Raise FOVEAL_TIMEOUT, {_ANOTHER}"
    ),
    "no_url": _FaultKind("upstream", "has no address", "Set FOVEAL_BASE_URL."),
    "wrong_url": _FaultKind(
        "upstream", "has no model API at that path", "Check FOVEAL_BASE_URL. Most end in /v1."
    ),
    "redirected": _FaultKind(
        "upstream",
        "redirects elsewhere, and neither key nor image follows",
        "If you trust that address, put it in FOVEAL_BASE_URL.",
    ),
    "unreachable": _FaultKind(
        "upstream", "cannot be reached", "Check that it is running, and FOVEAL_BASE_URL."
    ),
    "proxy": _FaultKind(
        "upstream",
        "cannot be reached through the network proxy",
        "Check HTTP_PROXY and HTTPS_PROXY, or list the host in NO_PROXY.",
    ),
    "no_model": _FaultKind("upstream", "needs a model's name", "Set FOVEAL_MODEL."),
    "retired_model": _FaultKind("upstream", "is not offered, or no longer", "Set FOVEAL_MODEL."),
    "data_policy": _FaultKind(
        "upstream",
        "has no provider that the account's privacy settings allow",
        f"Change those settings at the service, {_ANOTHER}",
    ),
    "cannot_see": _FaultKind("upstream", "cannot see images", "Set FOVEAL_MODEL to one that can."),
    "too_large": _FaultKind(
        "upstream",
        "found the request too large",
        "Ask for a region, fewer pages or low detail, or give the model a longer context.",
    ),
    "bad_request": _FaultKind(
        "upstream", "rejected the request", f"Check `body` in the config, {_ANOTHER}"
    ),
    "service_error": _FaultKind("upstream", "failed", "Try again later, or add fallback models."),
    "refused": _FaultKind(
        "vlm_invalid_output", "declined to answer", f"Reword the question, {_ANOTHER}"
    ),
    "empty": _FaultKind("vlm_invalid_output", "gave only empty replies", f"Try again, {_ANOTHER}"),
    "cut_off": _FaultKind(
        "vlm_invalid_output", "was cut off before it answered", f"Ask for a region, {_ANOTHER}"
    ),
    "malformed": _FaultKind(
        "vlm_invalid_output", "gave no usable reply", "Choose a stronger model with FOVEAL_MODEL."
    ),
}
# Services disagree on status codes, so their messages are matched first.
_PATTERNS = {
    # DashScope gives its tokens-a-minute limit the code and first sentence of OpenAI's empty quota.
    "rate_limit": r"#token-limit|throttling\.|allocated quota exceeded",
    "data_policy": r"no endpoints.{0,80}(data policy|guardrail)",
    "no_credit": r"insufficient[_ ](quota|balance|credit)|credit balance|arrearage|\b1113\b",
    "wrong_key": r"api[_ -]key[_ ](not valid|invalid|expired)"
    r"|(invalid|incorrect)[_ ](x-)?api[_ -]key",
    "cannot_see": r"(not support|n't support|unsupported)\W+(\w+\W+){0,2}"
    r"(image input|images|vision)"
    r"|support image input|(image input|images?|vision) (is|are) (not |un)supported|mmproj"
    r"|image_url is only supported|unknown variant .image_url|not (a )?multi-?modal"
    r"|missing data required for image",
    "retired_model": r"model_not_found|not a valid model|unknown model|no endpoints found for"
    r"|not_found_error.*\bmodel\b|\bmodel\b.{0,90}(not found|not exist|retired|decommissioned"
    r"|no longer (available|offered|served))|\bmodel\b.{0,90}been deprecated",
    "too_large": r"context[_ ](size|length|window)|prompt is too long|too large|image exceeds",
    "refused": r"content[_ ](policy|filter|management)|moderation|data_?inspection_?failed",
}
_BY_STATUS = {
    401: "wrong_key",
    402: "no_credit",
    403: "wrong_key",
    404: "wrong_url",
    405: "wrong_url",
    407: "proxy",
    410: "retired_model",
    413: "too_large",
    429: "rate_limit",
}
_LONGEST_DETAIL = 300
_PIECE_OF_A_SECRET = 8


class ModelFault(Exception):
    """One failed attempt. `again` says whether another like it might work."""

    def __init__(
        self, cause: str, detail: str = "", again: bool = False, wait: float | None = None
    ) -> None:
        super().__init__(cause)
        self.cause, self.detail, self.again, self.wait = cause, detail, again, wait
        self.hint = ""

    @property
    def reason(self) -> Reason:
        return _KINDS[self.cause].reason

    def explain(self, who: str, key_advice: str, secrets: Iterable[str]) -> str:
        """Return a message with the cause and the remedy, and with `secrets` hidden."""
        kind = _KINDS[self.cause]
        detail = _without_secrets(self.detail, secrets)
        sentences = [
            f"{who} {kind.what}{f' ({detail})' if detail else ''}.",
            f"It asks for a pause of {self.wait:.0f} seconds." if self.wait else "",
            kind.remedy.format(key=key_advice),
            _without_secrets(self.hint, secrets, 2 * _LONGEST_DETAIL),
        ]
        return " ".join(filter(None, sentences))


def classify(status: int, words: str, codes: str = "", wait: float | None = None) -> ModelFault:
    """Return the fault that a service's error stands for.

    `status` is the HTTP status, or the one that an error inside a 200 gives for itself.
    """
    message = f"{codes} {words}"[:4000]
    matched = (
        cause for cause, pattern in _PATTERNS.items() if re.search(pattern, message, re.IGNORECASE)
    )
    usual = "bad_request" if 400 <= status < 500 and status not in (408, 409) else "service_error"
    cause = next(matched, _BY_STATUS.get(status, usual))
    if status == 404 and "deprecated" in message:  # At 400 it would be a field that is meant.
        cause = "retired_model"
    elif status == 401 or (status == 429 and cause != "no_credit"):
        cause = _BY_STATUS[status]
    elif status == 402 and wait is not None:  # OpenRouter: credit is held by requests in flight.
        cause = "rate_limit"
    detail = f"{status}: {words}" if words and status != 200 else words or f"HTTP {status}"
    return ModelFault(cause, detail, cause in ("rate_limit", "service_error"), wait)


def _without_secrets(text: str, secrets: Iterable[str], longest: int = _LONGEST_DETAIL) -> str:
    """Return the text shortened, with secrets and very long words hidden.

    Services echo keys, whole or in part, and sometimes the image too.
    """
    pieces = {
        secret[start : start + _PIECE_OF_A_SECRET]
        for secret in secrets
        for start in range(max(len(secret) - _PIECE_OF_A_SECRET, 0) + 1)
        if secret
    }

    def shown(word: str) -> str:
        hidden = len(word) > 120 or "***" in word or any(piece in word for piece in pieces)
        return "(hidden)" if hidden else word

    text = " ".join(map(shown, text.split()[:longest])).encode(errors="replace").decode()
    return text if len(text) <= longest else text[: longest - 1] + "…"
