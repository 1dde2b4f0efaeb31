"""Sends a request's images to each model in turn, until one answers for all of them."""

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
from foveal.vlm.faults import ModelFault
from foveal.vlm.listing import list_measured
from foveal.vlm.prompt import wants_answer, write_prompt
from foveal.vlm.prompt_inputs import (
    MOST_CROPS,
    ListedElement,
    ListedLine,
    Measurements,
    PromptInput,
)
from foveal.vlm.response import read_reply
from foveal.vlm.retries import ModelClient
from foveal.vlm.uploads import Tile, encode, split_into_tiles, stack_crops
from foveal.vlm.wire import Completion
from foveal.vlm.zooming import refine_boxes

_CALLS_AT_ONCE = 3


@dataclass
class _Batch:
    """The pages and image tiles that go into one call."""

    pages: list[int] = field(default_factory=list)
    tiles: list[Tile] = field(default_factory=list)


@dataclass
class FallbackChain:
    """The chosen model and its fallbacks, tried in order for one request."""

    request: Request
    settings: Settings
    prompt_inputs: Sequence[PromptInput]
    spent: Counter[str]
    deadline: Callable[[], float]
    _models_left: int = 1

    async def run(self) -> VlmResponse:
        """Return the first model's response that succeeds, or raise `UnavailableError`."""
        name = self.request.model or self.settings.model or ""
        untried = [Fallback(model=name, body=self.settings.body), *self.settings.fallbacks]
        faults: list[tuple[str, ModelFault]] = []
        while untried:
            self._models_left = len(untried)
            model = ModelClient(self.settings, untried.pop(0), self.spent)
            try:
                response = await self._ask_all(model)
            except ModelFault as fault:
                if not faults:
                    await model.suggest_others(fault, self._share_of_time())
                faults.append((model.name, fault))
                if fault.cause in ("retired_model", "data_policy") and not untried:
                    untried += self._successor(model.name, [tried for tried, _ in faults])
            else:
                notes = [
                    f"{failed or 'A model'} failed ({fault.cause}), so {model.name} answered."
                    for failed, fault in faults
                ]
                return response.model_copy(
                    update={"model": model.name, "notes": notes + response.notes}
                )
        raise unavailable(self.settings, faults)

    def _successor(self, name: str, tried: Sequence[str]) -> list[Fallback]:
        """Return the next default model, so that a key alone works when the first is gone."""
        service = SERVICES.get(self.settings.service)
        if not service or name not in service.models:
            return []
        later = [one for one in service.models[service.models.index(name) :] if one not in tried]
        return [Fallback(model=one, body=self.settings.body) for one in later[:1]]

    def _share_of_time(self) -> float:
        """Return the current model's deadline: an equal share of the time that is left.

        A model that hangs must leave time for its fallbacks.
        """
        now = time.monotonic()
        return now + (self.deadline() - now) / self._models_left

    async def _ask_all(self, model: ModelClient) -> VlmResponse:
        await model.prepare(self._share_of_time())
        slots = asyncio.Semaphore(_CALLS_AT_ONCE)
        calls = []
        try:
            async with asyncio.TaskGroup() as group:
                async for batch in self._batches(model):
                    calls.append((batch, group.create_task(self._ask(model, batch, slots))))
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None
        response = _merge_responses([(batch, call.result()) for batch, call in calls])
        if self.request.mode != "locate" or self.request.detail == "low":
            return response
        target = self.request.instruction or ""
        return await refine_boxes(
            model, response, target, self.prompt_inputs, self._share_of_time()
        )

    async def _batches(self, model: ModelClient) -> AsyncIterator[_Batch]:
        """Group the tiles into as few calls as the model allows, so an answer can span pages."""
        room = max(model.profile.max_images - 1, 1)  # One place is kept for the unsure lines.
        batch = _Batch()
        for page, prompt_input in enumerate(self.prompt_inputs):
            image = await asyncio.wrap_future(prompt_input.picture)
            if image is None:
                if (await asyncio.wrap_future(prompt_input.measured)).crops:
                    yield _Batch([page])
                continue
            for tile in await asyncio.to_thread(
                split_into_tiles, image, page, model.profile, self.request.detail
            ):
                batch.tiles.append(tile)
                batch.pages += [page] if page not in batch.pages else []
                if len(batch.tiles) == room:
                    yield batch
                    batch = _Batch()
        if batch.tiles:
            yield batch

    async def _ask(
        self, model: ModelClient, batch: _Batch, slots: asyncio.Semaphore
    ) -> VlmResponse:
        measured = {
            n: await asyncio.wrap_future(self.prompt_inputs[n].measured) for n in batch.pages
        }
        async with slots:
            try:
                return await self._call(model, batch, measured, with_text=True)
            except ModelFault as fault:
                was_listed = any(one.lines or one.structure for one in measured.values())
                if fault.cause != "too_large" or not was_listed:
                    raise
            return await self._call(model, batch, measured, with_text=False)

    async def _call(
        self, model: ModelClient, batch: _Batch, measured: dict[int, Measurements], with_text: bool
    ) -> VlmResponse:
        profile, tiles = model.profile, batch.tiles
        lines = [_lines_in(tile, measured[tile.page]) if with_text else [] for tile in tiles]
        shown = {line.number for own in lines for line in own}
        crops = {number: crop for one in measured.values() for number, crop in one.crops.items()}
        wanted = [number for number in crops if number in shown or not tiles][:MOST_CROPS]
        wanted = wanted if len(tiles) < profile.max_images else []
        uploads = [tile.upload for tile in tiles]
        if wanted:
            uploads.append(
                encode(stack_crops({number: crops[number] for number in wanted}), profile)
            )
        # OCR's guess at an unsure line is withheld, so that the model's reading is its own.
        listed = [[one for one in own if one.number not in wanted] for own in lines]
        missing = any(one.text_is_missing for one in measured.values())
        structure = [_elements_in(tile, measured[tile.page]) if with_text else [] for tile in tiles]
        panes = [measured[tile.page].panes for tile in tiles]
        listing = list_measured(profile, tiles, listed, structure, panes)
        prompt = write_prompt(self.request, profile, tiles, listing, wanted, missing)
        own_text = " ".join(line.text for one in measured.values() for line in one.lines)

        def parse(reply: Completion) -> VlmResponse:
            response = read_reply(reply, profile, tiles, own_text)
            lacks_answer = wants_answer(self.request) and not response.answer
            if reply.ending == "length" and lacks_answer and not response.things:
                raise ModelFault("cut_off", again=True)
            readings = [reading for reading in response.readings if reading.line in wanted]
            names = [name for name in response.names if name.line in listing.unnamed]
            asked_for = {
                "readings": readings,
                "names": names,
                "missed": response.missed * missing,
                "charts": response.charts * prompt.asks_for("charts"),
                "states": response.states * prompt.asks_for("states"),
                "arrows": response.arrows * prompt.asks_for("edges"),
            }
            return response.model_copy(update=asked_for)

        return await model.ask(prompt, uploads, parse, self._share_of_time())


def _lines_in(tile: Tile, measured: Measurements) -> list[ListedLine]:
    return [line for line in measured.lines if covered(line.box, tile.area) > 0.5]


def _elements_in(tile: Tile, measured: Measurements) -> list[ListedElement]:
    return [item for item in measured.structure if covered(item.box, tile.area) > 0.5]


def _merge_responses(responses: Sequence[tuple[_Batch, VlmResponse]]) -> VlmResponse:
    """Merge the responses of several calls, labelling each one's prose with its images."""
    if len(responses) == 1:
        return responses[0][1]

    def together(name: str) -> str:
        said = [(batch.pages, getattr(response, name)) for batch, response in responses]
        return "\n".join(f"{_images(pages)}: {words}" for pages, words in said if words)

    lists = {
        name: [item for _, response in responses for item in getattr(response, name)]
        for name, declared in VlmResponse.model_fields.items()
        if declared.default == []
    }
    if answer := together("answer"):
        lists["notes"].append(
            f"The model saw the images in {len(responses)} calls, and answered for each alone."
        )
    return VlmResponse(summary=together("summary"), answer=answer, **lists)


def _images(pages: Sequence[int]) -> str:
    return f"img_{pages[0] + 1}" + (f" to img_{pages[-1] + 1}" if pages[1:] else "")
