"""Gets one usable reply from one model, by waiting, adapting the request and retrying."""

import asyncio
import re
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from typing import Any, TypeVar

from foveal.settings import Settings
from foveal.settings.model import Fallback
from foveal.vlm.catalogue import describe_models, list_models, ollama_has_vision
from foveal.vlm.connection import Connection
from foveal.vlm.faults import ModelFault
from foveal.vlm.profiles import profile_for
from foveal.vlm.prompt import Prompt
from foveal.vlm.uploads import Upload
from foveal.vlm.wire import CHAT_PATHS, Completion, Json, read_body, write_body

Outcome = TypeVar("Outcome")

_ATTEMPTS = 3
_FIRST_CAP, _SMALL_CAP = 3000, 1000
_CAP_TOO_HIGH = re.compile(
    r"max_\w*tokens.{0,60}(too large|at most|less than|range|exceed|<=|范围|\[\d+, ?\d+\])"
)
_FIRST_PAUSE, _LONGEST_PAUSE = 0.5, 60
_SECONDS_FOR_A_LIST = 5
_OTHER_CAP = {"max_tokens": "max_completion_tokens", "max_completion_tokens": "max_tokens"}
_CORRECTION = (
    "\n\nYour last reply could not be used. Reply with the JSON object alone, and briefly."
)


class ModelClient:
    """A client for one model, which remembers the fields that its service refuses."""

    def __init__(self, settings: Settings, choice: Fallback, spent: Counter[str]) -> None:
        """Set up the client. Calls and tokens are added to `spent`, under `Usage`'s names."""
        self.name = choice.model
        self._settings, self._choice, self._spent = settings, choice, spent
        self._connection = Connection(settings)
        self._left_out: set[str] = set()
        self._choose_profile()

    async def prepare(self, deadline: float, needs_vision: bool = True) -> None:
        """Settle the model's name, and raise a `ModelFault` if it is known to lack vision.

        Where no model is named, take the only one there is.
        """
        async with _until(deadline):
            if not self.name:
                models = await list_models(self._connection)
                fitting = [
                    info for info in models if info.has_vision is not False or not needs_vision
                ]
                if len(fitting) != 1:
                    fault = ModelFault("no_model")
                    fault.hint = describe_models(models) if needs_vision else ""
                    raise fault
                self.name = fitting[0].name
                self._choose_profile()
                return
            can_ask = needs_vision and self.profile.wire == "ollama"
            if can_ask and await ollama_has_vision(self._connection, self.name) is False:
                raise ModelFault("cannot_see")

    async def ask(
        self,
        prompt: Prompt,
        uploads: Sequence[Upload],
        parse: Callable[[Completion], Outcome],
        deadline: float,
    ) -> Outcome:
        """Send the prompt, with retries, and return what `parse` makes of the reply.

        `parse` raises a `ModelFault` for a reply that is of no use.
        """
        cap, asked, may_grow = _FIRST_CAP, prompt, True
        failures: Counter[bool] = Counter()
        while True:
            body, optional = write_body(self.profile, self.name, asked, uploads, cap)
            optional = {name: one for name, one in optional.items() if name not in self._left_out}
            try:
                async with _until(deadline):
                    return parse(await self._post(body | optional))
            except ModelFault as fault:
                if cap > _SMALL_CAP and _CAP_TOO_HIGH.search(fault.detail.lower()):
                    cap, may_grow = _SMALL_CAP, False
                    continue
                if fault.cause == "bad_request" and self._adapt(fault.detail, body, optional):
                    continue
                is_invalid = fault.reason == "vlm_invalid_output"
                failures[is_invalid] += 1
                if not fault.again or failures[is_invalid] == _ATTEMPTS:
                    raise
                if is_invalid:
                    cap *= 2 if fault.cause == "cut_off" and may_grow else 1
                    asked = replace(prompt, text=prompt.text + _CORRECTION * bool(prompt.schema))
                    continue
                pause = _FIRST_PAUSE * failures[False] if fault.wait is None else fault.wait
                if pause > min(_LONGEST_PAUSE, deadline - time.monotonic()):
                    raise
                await asyncio.sleep(pause)

    async def suggest_others(self, fault: ModelFault, deadline: float) -> None:
        """Add the service's other models to the fault's hint, if this one is unsuitable."""
        if fault.cause in ("retired_model", "cannot_see"):
            with suppress(ModelFault):
                async with _until(min(deadline, time.monotonic() + _SECONDS_FOR_A_LIST)):
                    models = await list_models(self._connection)
                    others = [info for info in models if info.name != self.name]
                    fault.hint = describe_models(others, self.name) if others else ""

    def _choose_profile(self) -> None:
        # A vendor that is reached as `openai-compatible` is spoken to in that format.
        own = profile_for(self._settings.service, self.name)
        fits = own.wire == self._connection.wire
        self.profile = own if fits else profile_for(self._settings.backend, self.name)

    async def _post(self, body: Json) -> Completion:
        headers = {name: value.get_secret_value() for name, value in self._choice.headers.items()}
        self._spent["calls"] += 1
        path = CHAT_PATHS[self.profile.wire]
        reply = read_body(
            await self._connection.send(path, _merged(body, self._choice.body), headers)
        )
        self._spent.update(input_tokens=reply.input_tokens, output_tokens=reply.output_tokens)
        return reply

    def _adapt(self, message: str, body: Json, optional: Json) -> bool:
        """Leave out the field that the service names first, or else all that can be spared.

        A field that it names later is often its suggestion. Returns whether anything changed.
        """
        words = re.findall(r"\w+", message.lower())
        cap = next((name for name in _OTHER_CAP if name in body), "")
        if cap in words and cap not in self._left_out and self.profile.wire == "openai":
            self._left_out.add(cap)
            self.profile = replace(self.profile, cap_field=_OTHER_CAP[cap])
            return True
        spared = {*[word for word in words if word in optional][:1]} or set(optional)
        self._left_out |= spared
        return bool(spared)


@asynccontextmanager
async def _until(deadline: float) -> AsyncIterator[None]:
    try:
        async with asyncio.timeout(deadline - time.monotonic()):
            yield
    except TimeoutError:
        raise ModelFault("timeout") from None


def _merged(ours: Any, theirs: Any) -> Any:
    """Merge the user's fields over ours.

    Ollama keeps many in `options`, so that one is not replaced whole.
    """
    merged = ours | theirs
    if isinstance(theirs.get("options"), dict):
        merged["options"] = ours.get("options", {}) | theirs["options"]
    return merged
