"""The routes behind the page's settings view. Only the page is meant to call them."""

from typing import Any, get_args

from fastapi import APIRouter, Request

from foveal.bridges.http.analysis import read_json
from foveal.bridges.http.guard import Policy
from foveal.bridges.readiness import try_vision_model
from foveal.bridges.serving.replies import reportable
from foveal.bridges.serving.service import Service
from foveal.errors import AccessDeniedError, UsageError
from foveal.settings import Settings, config_path, describe_settings
from foveal.settings.editing import EDITABLE, Edit, fixed_by, plan_edit

_SECONDS_FOR_A_TEST = 60


def settings_routes(service: Service, policy: Policy) -> APIRouter:
    router = APIRouter(prefix="/page-api/settings", include_in_schema=False)

    async def requested_edit(http: Request) -> Edit:
        if not policy.may_edit_settings:
            raise AccessDeniedError("Settings are read-only here. Start with --edit-settings.")
        sent = await read_json(http)
        if not isinstance(sent, dict) or not all(map(_is_one_line, sent.values())):
            raise UsageError('Send each setting as one line of text, as in {"backend": "local"}.')
        return plan_edit(sent)

    @router.get("")
    async def show() -> dict[str, Any]:
        return {"editable": policy.may_edit_settings, **_view(service.settings)}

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
            verdict, detail = await service.queue.run(
                object(), lambda _: try_vision_model(settings)
            )
        return {"verdict": verdict, "detail": detail}

    return router


def _is_one_line(value: object) -> bool:
    return isinstance(value, str) and value.strip().isprintable()


def _view(settings: Settings) -> dict[str, Any]:
    shown = {row.name: row.value for row in describe_settings(settings)} | {"api_key": ""}
    fields = {
        name: {"value": shown[name], "choices": _choices(name), "fixedBy": fixed_by(name)}
        for name in EDITABLE
    }
    key_is_stored = settings.key_source == str(config_path())
    return {"fields": fields, "hasKey": bool(settings.api_key), "keyIsStored": key_is_stored}


def _choices(name: str) -> list[str]:
    return [one for one in get_args(Settings.model_fields[name].annotation) if isinstance(one, str)]
