"""The routes behind the page's settings view."""


from fastapi import APIRouter

from foveal.bridges.http.guard import Policy
from foveal.bridges.serving.service import Service


def settings_routes(service: Service, policy: Policy) -> APIRouter:
    return APIRouter()
