"""Everything that a caller can rely on, one fact a line.

To record a release: python -m tests.released.surface > tests/released/VERSION/surface.txt
"""

import inspect
from typing import get_args, get_type_hints

import click
from pydantic import BaseModel

import foveal
from foveal.bridges import cli
from foveal.bridges.http.app import build_app
from foveal.bridges.http.guard import Policy
from foveal.bridges.mcp.tools import list_tools
from foveal.bridges.serving.service import Service
from foveal.settings.environment import VARIABLES

REQUIRES = " requires "


def surface():
    return {*_python(), *_commands(), *_routes(), *_tools(), *_variables()}


def _python():
    for name in foveal.__all__:
        owner, value = f"foveal.{name}", getattr(foveal, name)
        yield owner
        if inspect.isfunction(value):
            yield from _function(owner, value)
        elif inspect.isclass(value):
            yield from _class(owner, value)
    for name in vars(foveal.Foveal()):
        if not name.startswith("_"):
            yield f"foveal.Foveal.{name}"


def _class(owner, kind):
    ours = [base for base in kind.__mro__ if base.__module__.startswith("foveal")]
    for base in ours[1:]:
        if base.__name__ in foveal.__all__:
            yield f"{owner} is a {base.__name__}"
    for name in {name for base in ours for name in vars(base)} - set(dir(BaseModel)) | {"__init__"}:
        member = getattr(kind, name)
        is_ours = callable(member) and getattr(member, "__module__", "").startswith("foveal")
        if is_ours and (name == "__init__" or not name.startswith("_")):
            yield from _function(f"{owner}.{name}", member)
        elif not name.startswith("_"):
            yield f"{owner}.{name}"
    if issubclass(kind, foveal.FovealError):
        yield f"{owner} has the code {kind.code}"
    if issubclass(kind, BaseModel):
        yield from (f"{owner}.{name}" for name in kind.model_fields)
        if kind is not foveal.Result:
            yield from _schema(owner, kind.model_json_schema())


def _function(owner, function):
    yield owner
    for place, one in enumerate(inspect.signature(function).parameters.values()):
        if one.name == "self":
            continue
        if one.kind is one.VAR_KEYWORD:
            for fields in get_args(one.annotation):
                yield from (f"{owner} takes {name}" for name in get_type_hints(fields))
            continue
        yield f"{owner} takes {one.name}"
        if one.kind is one.POSITIONAL_OR_KEYWORD:
            yield f"{owner} takes {one.name} in place {place}"
        if one.default is one.empty:
            yield f"{owner}{REQUIRES}{one.name}"


def _schema(owner, schema, definitions=None):
    definitions = definitions or schema.get("$defs")
    if "$ref" in schema:
        schema = definitions[schema["$ref"].rpartition("/")[2]]
    for choice in schema.get("enum", [schema["const"]] if "const" in schema else []):
        yield f"{owner} may be {choice}"
    yield from (f"{owner}{REQUIRES}{name}" for name in schema.get("required", []))
    for name, part in schema.get("properties", {}).items():
        yield f"{owner}.{name}"
        yield from _schema(f"{owner}.{name}", part, definitions)
    for part in schema.get("anyOf", []):
        yield from _schema(owner, part, definitions)
    if "items" in schema:
        yield from _schema(owner, schema["items"], definitions)


def _commands(owner="$ foveal", command=cli._foveal):
    yield owner
    for one in command.params:
        for spelling in (*one.opts, *one.secondary_opts):
            yield f"{owner} {spelling}"
            choices = getattr(one.type, "choices", [])
            yield from (f"{owner} {spelling} may be {choice}" for choice in choices)
        if one.required:
            yield f"{owner}{REQUIRES}{one.opts[0]}"
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from _commands(f"{owner} {name}", command.get_command(context, name))


def _routes():
    app = build_app(Service({}), Policy.of("127.0.0.1", None))
    yield from (f"route {route.path}" for route in app.routes if hasattr(route, "path"))
    for path, methods in app.openapi()["paths"].items():
        for method, operation in methods.items():
            yield (owner := f"{method.upper()} {path}")
            for one in operation.get("parameters", []):
                yield f"{owner} takes {one['name']}"
                yield from _schema(f"{owner} {one['name']}", one["schema"])
                if one.get("required"):
                    yield f"{owner}{REQUIRES}{one['name']}"


def _tools():
    for tool in list_tools():
        yield f"tool {tool.name}"
        yield from _schema(f"tool {tool.name}", tool.input_schema)


def _variables():
    for name, spellings in VARIABLES.items():
        yield from (f"${spelling} sets {name}" for spelling in spellings)


if __name__ == "__main__":
    print("\n".join(sorted(surface())))
