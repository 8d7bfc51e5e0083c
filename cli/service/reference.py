"""The OpenAPI document as a plain page. FastAPI's own page needs scripts from the internet."""

import json
import re
from collections.abc import Iterator
from html import escape
from typing import Any

Schema = dict[str, Any]


def reference_page(document: Schema) -> str:
    paths = document["paths"]
    contents = " ".join(f'<a href="#{path[1:]}">{path}</a>' for path in paths)
    sections = "".join(
        "".join(_section(method, path, operation, document["components"]["schemas"]))
        for path, operations in paths.items()
        for method, operation in operations.items()
    )
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8"><title>Situated over HTTP</title>'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        '<link rel="icon" href="data:,"><link rel="stylesheet" href="page/style.css">'
        '<header><h1>Situated</h1><p>The HTTP reference</p><a href="openapi.json">OpenAPI</a>'
        '<a href="./">Explorer</a></header><main class="reference">'
        f"<section><p>{_prose(document['info']['description'])}</p><nav>{contents}</nav></section>"
        f"{sections}</main></html>"
    )


def _section(method: str, path: str, operation: Schema, named: Schema) -> Iterator[str]:
    yield f'<section id="{path[1:]}"><h2>{method.upper()} {path}</h2>'
    yield f"<p>{_prose(operation['description'])}</p>"
    if "requestBody" in operation:
        body = _resolved(_json_schema(operation["requestBody"]), named)
        required = body.get("required", [])
        fields = body["properties"]
        yield "<table><tr><th>Field<th>Type<th>Default<th>Meaning"
        for name in sorted(fields, key=lambda name: (name == "network", name not in required)):
            default = "required" if name in required else json.dumps(fields[name].get("default"))
            cells = (name, _shape(fields[name], named), default, fields[name]["description"])
            yield "<tr>" + "".join(f"<td>{escape(cell)}" for cell in cells)
        example = {name: f["examples"][0] for name, f in fields.items() if "examples" in f}
        yield f"</table><h3>Example</h3><pre>{escape(json.dumps(example))}</pre>"
    reply = _shape(_json_schema(operation["responses"]["200"]), named)
    yield f"<h3>Answer</h3><pre>{escape(reply)}</pre></section>"


def _json_schema(message: Schema) -> Schema:
    return message["content"]["application/json"]["schema"]


def _resolved(schema: Schema, named: Schema) -> Schema:
    return named[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema


def _shape(schema: Schema, named: Schema) -> str:
    """A type in brief, such as `[{name: string, probability: number}]`."""
    schema = _resolved(schema, named)
    if "anyOf" in schema:
        return " | ".join(_shape(choice, named) for choice in schema["anyOf"])
    if "enum" in schema:
        return " | ".join(map(json.dumps, schema["enum"]))
    if "items" in schema:
        return f"[{_shape(schema['items'], named)}]"
    if "properties" in schema:
        fields = (f"{name}: {_shape(f, named)}" for name, f in schema["properties"].items())
        return "{" + ", ".join(fields) + "}"
    return schema.get("type", "any")


def _prose(markdown: str) -> str:
    return re.sub("`([^`]+)`", r"<code>\1</code>", escape(markdown))
