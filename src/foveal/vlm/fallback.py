"""Showing a request's pictures to the first model that can answer for all of them."""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass, field

from foveal.geometry import covered
from foveal.schema.request import Request
from foveal.schema.vlm_response import VlmResponse
from foveal.settings import Settings
from foveal.settings.model import Fallback
from foveal.settings.services import SERVICES
from foveal.vlm.failure import unavailable
from foveal.vlm.faults import Fault
from foveal.vlm.listing import list_measured
from foveal.vlm.prompt import wants_answer, write_prompt
from foveal.vlm.prompt_inputs import MOST_CROPS, Exhibit, Item, Line, Measured
from foveal.vlm.response import read_reply
from foveal.vlm.retries import Model
from foveal.vlm.uploads import Part, cut, encode, stack
from foveal.vlm.wire import Completion
from foveal.vlm.zooming import look_closer

_CALLS_AT_ONCE = 3


@dataclass
class _Batch:
    """What goes into one call."""

    sheets: list[int] = field(default_factory=list)
    parts: list[Part] = field(default_factory=list)


@dataclass
class Consultation:
    request: Request
    settings: Settings
    exhibits: Sequence[Exhibit]
    spent: Counter[str]
    deadline: Callable[[], float]
    _models_left: int = 1

    async def run(self) -> VlmResponse:
        name = self.request.model or self.settings.model or ""
        waiting = [Fallback(model=name, body=self.settings.body), *self.settings.fallbacks]
        faults: list[tuple[str, Fault]] = []
        while waiting:
            self._models_left = len(waiting)
            model = Model(self.settings, waiting.pop(0), self.spent)
            try:
                sight = await self._ask_all(model)
            except Fault as fault:
                if not faults:
                    await model.suggest_others(fault, self._share_of_time())
                faults.append((model.name, fault))
                if fault.cause in ("retired_model", "data_policy") and not waiting:
                    waiting += self._successor(model.name, [tried for tried, _ in faults])
            else:
                notes = [
                    f"{failed or 'A model'} failed ({fault.cause}), so {model.name} answered."
                    for failed, fault in faults
                ]
                return sight.model_copy(update={"model": model.name, "notes": notes + sight.notes})
        raise unavailable(self.settings, faults)

    def _successor(self, name: str, tried: Sequence[str]) -> list[Fallback]:
        """Return the next default model, so that a key alone works when the first is gone."""
        service = SERVICES.get(self.settings.service)
        if not service or name not in service.models:
            return []
        later = [one for one in service.models[service.models.index(name) :] if one not in tried]
        return [Fallback(model=one, body=self.settings.body) for one in later[:1]]

    def _share_of_time(self) -> float:
        """A model that hangs must leave time for its fallbacks."""
        now = time.monotonic()
        return now + (self.deadline() - now) / self._models_left

    async def _ask_all(self, model: Model) -> VlmResponse:
        await model.prepare(self._share_of_time())
        turns = asyncio.Semaphore(_CALLS_AT_ONCE)
        calls = []
        try:
            async with asyncio.TaskGroup() as group:
                async for batch in self._batches(model):
                    calls.append((batch, group.create_task(self._ask(model, batch, turns))))
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None
        sight = _joined([(batch, call.result()) for batch, call in calls])
        if self.request.mode != "locate" or self.request.detail == "low":
            return sight
        target = self.request.instruction or ""
        return await look_closer(model, sight, target, self.exhibits, self._share_of_time())

    async def _batches(self, model: Model) -> AsyncIterator[_Batch]:
        """As few calls as the model's limit allows, so that one answer can draw on every page."""
        room = max(model.profile.max_images - 1, 1)  # One place is kept for the unsure lines.
        batch = _Batch()
        for sheet, exhibit in enumerate(self.exhibits):
            copy = await asyncio.wrap_future(exhibit.picture)
            if copy is None:
                if (await asyncio.wrap_future(exhibit.measured)).crops:
                    yield _Batch([sheet])
                continue
            for part in await asyncio.to_thread(
                cut, copy, sheet, model.profile, self.request.detail
            ):
                batch.parts.append(part)
                batch.sheets += [sheet] if sheet not in batch.sheets else []
                if len(batch.parts) == room:
                    yield batch
                    batch = _Batch()
        if batch.parts:
            yield batch

    async def _ask(self, model: Model, batch: _Batch, turns: asyncio.Semaphore) -> VlmResponse:
        measured = {n: await asyncio.wrap_future(self.exhibits[n].measured) for n in batch.sheets}
        async with turns:
            try:
                return await self._call(model, batch, measured, with_text=True)
            except Fault as fault:
                was_listed = any(one.lines or one.structure for one in measured.values())
                if fault.cause != "too_large" or not was_listed:
                    raise
            return await self._call(model, batch, measured, with_text=False)

    async def _call(
        self, model: Model, batch: _Batch, measured: dict[int, Measured], with_text: bool
    ) -> VlmResponse:
        profile, parts = model.profile, batch.parts
        lines = [_lines_in(part, measured[part.sheet]) if with_text else [] for part in parts]
        shown = {line.number for own in lines for line in own}
        crops = {number: crop for one in measured.values() for number, crop in one.crops.items()}
        wanted = [number for number in crops if number in shown or not parts][:MOST_CROPS]
        wanted = wanted if len(parts) < profile.max_images else []
        uploads = [part.upload for part in parts]
        if wanted:
            uploads.append(encode(stack({number: crops[number] for number in wanted}), profile))
        # OCR's guess at an unsure line is withheld, so that the model's reading is its own.
        listed = [
            {one.number: one.text for one in own if one.number not in wanted} for own in lines
        ]
        missing = any(one.text_is_missing for one in measured.values())
        structure = [_items_in(part, measured[part.sheet]) if with_text else [] for part in parts]
        listing = list_measured(profile, parts, listed, structure)
        prompt = write_prompt(self.request, profile, parts, listing, wanted, missing)
        own_text = " ".join(line.text for one in measured.values() for line in one.lines)

        def understand(reply: Completion) -> VlmResponse:
            sight = read_reply(reply, profile, parts, own_text)
            lacks_answer = wants_answer(self.request) and not sight.answer
            if reply.ending == "length" and lacks_answer and not sight.things:
                raise Fault("cut_off", again=True)
            readings = [reading for reading in sight.readings if reading.line in wanted]
            names = [name for name in sight.names if name.line in listing.unnamed]
            asked_for = {
                "readings": readings,
                "names": names,
                "missed": sight.missed * missing,
                "charts": sight.charts * prompt.asks_for("charts"),
                "arrows": sight.arrows * prompt.asks_for("edges"),
            }
            return sight.model_copy(update=asked_for)

        return await model.ask(prompt, uploads, understand, self._share_of_time())


def _lines_in(part: Part, measured: Measured) -> list[Line]:
    return [line for line in measured.lines if covered(line.box, part.area) > 0.5]


def _items_in(part: Part, measured: Measured) -> list[Item]:
    return [item for item in measured.structure if covered(item.box, part.area) > 0.5]


def _joined(sights: Sequence[tuple[_Batch, VlmResponse]]) -> VlmResponse:
    if len(sights) == 1:
        return sights[0][1]

    def together(name: str) -> str:
        said = [(batch.sheets, getattr(sight, name)) for batch, sight in sights]
        return "\n".join(f"{_images(sheets)}: {words}" for sheets, words in said if words)

    lists = {
        name: [item for _, sight in sights for item in getattr(sight, name)]
        for name in ("things", "quotes", "readings", "missed", "names", "charts", "arrows", "notes")
    }
    if answer := together("answer"):
        lists["notes"].append(
            f"The model saw the images in {len(sights)} calls, and answered for each alone."
        )
    return VlmResponse(summary=together("summary"), answer=answer, **lists)


def _images(sheets: Sequence[int]) -> str:
    return f"img_{sheets[0] + 1}" + (f" to img_{sheets[-1] + 1}" if sheets[1:] else "")
