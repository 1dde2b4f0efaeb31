"""The routes behind the page's settings view. Only the page is meant to call them."""

from typing import Any, get_args

from fastapi import APIRouter, Request

from foveal.bridges.http.analysis import read_json, while_connected
from foveal.bridges.http.field_names import with_field_names
from foveal.bridges.http.guard import Policy
from foveal.bridges.readiness import Finding, try_vision_model
from foveal.bridges.serving.replies import reportable
from foveal.bridges.serving.service import Service
from foveal.errors import AccessDeniedError, SettingsError, UsageError
from foveal.images.limits import MAX_VIDEO_BYTES
from foveal.schema.base import Checkpoint
from foveal.settings import Settings, config_path, describe_settings
from foveal.settings.editing import EDITABLE, Edit, fixed_by, plan_edit
from foveal.settings.services import is_loopback, origin

_SECONDS_FOR_A_TEST = 60


def settings_routes(service: Service, policy: Policy) -> APIRouter:
    router = APIRouter(prefix="/page-api/settings", include_in_schema=False)

    async def requested_edit(http: Request) -> Edit:
        if not policy.may_edit_settings:
            raise AccessDeniedError("Settings are read-only here. Start with --edit-settings.")
        sent = await read_json(http)
        if not isinstance(sent, dict) or not all(map(_is_one_line, sent.values())):
            raise UsageError('Send each setting as one line of text, as in {"backend": "local"}.')
        try:
            return plan_edit(sent)
        except SettingsError as error:
            raise SettingsError(with_field_names(str(error))) from None

    @router.get("")
    async def show() -> dict[str, Any]:
        return settings_view(service.settings, policy)

    @router.put("")
    async def save(http: Request) -> dict[str, Any]:
        (await requested_edit(http)).save()
        service.reload()
        return await show()

    @router.post("/test")
    async def test(http: Request) -> dict[str, str]:
        """Try the changes without saving them."""
        edit = await requested_edit(http)
        settings = edit.settings.model_copy(update={"timeout": _SECONDS_FOR_A_TEST})
        with reportable():
            work = service.queue.run(object(), lambda checkpoint: _tried(settings, checkpoint))
            verdict, detail = await while_connected(http, work)
        return {"verdict": verdict, "detail": with_field_names(detail)}

    return router


def settings_view(settings: Settings, policy: Policy) -> dict[str, Any]:
    """Return what the page may know of the settings: no key, but where images go."""
    shown = {row.name: row.value for row in describe_settings(settings)} | {"api_key": ""}
    fields = {
        name: {"value": shown[name], "choices": _choices(name), "fixedBy": fixed_by(name)}
        for name in EDITABLE
    }
    url = settings.service_url
    return {
        "editable": policy.may_edit_settings,
        "fields": fields,
        "hasKey": bool(settings.api_key),
        "keyIsStored": settings.key_source == str(config_path()),
        "service": url and {"origin": origin(url), "isLoopback": is_loopback(url)},
        "storeIsShared": bool(settings.cache_url),
        "largestFile": MAX_VIDEO_BYTES,
    }


def _tried(settings: Settings, checkpoint: Checkpoint) -> Finding:
    if settings.backend in ("local", "mock"):
        cause = f"Nothing was tried: the {settings.backend} backend calls no model."
        return "note", f"{cause} Choose another with FOVEAL_BACKEND."
    return try_vision_model(settings, checkpoint)


def _is_one_line(value: object) -> bool:
    return isinstance(value, str) and value.strip().isprintable()


def _choices(name: str) -> list[str]:
    return [one for one in get_args(Settings.model_fields[name].annotation) if isinstance(one, str)]
