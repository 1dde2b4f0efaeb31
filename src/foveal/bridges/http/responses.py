"""Builds the HTTP responses for results and failures."""

from fastapi import Response

from foveal.bridges.serving.replies import failure
from foveal.errors import FovealError
from foveal.render.quoting import to_json

STATUS_OF_CODE = {
    "usage": 400,
    "invalid_settings": 400,
    "unauthorized": 401,
    "access_denied": 403,
    "image_not_found": 404,
    "limit_exceeded": 413,
    "foreign_host": 421,
    "invalid_image": 422,
    "busy": 429,
    "cancelled": 499,
    "unavailable": 502,
    "not_ready": 503,
    "timeout": 504,
}


def json_response(data: object, status: int = 200) -> Response:
    return Response(to_json(data), status, media_type="application/json")


def failure_response(error: FovealError) -> Response:
    body = failure(error)
    response = json_response(body, STATUS_OF_CODE.get(error.code, 500))
    if "retryAfter" in body["error"]:
        response.headers["Retry-After"] = str(body["error"]["retryAfter"])
    if response.status_code == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response
