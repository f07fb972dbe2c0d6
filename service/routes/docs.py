"""Swagger UI, from installed files, so that /docs needs no internet."""

from fastapi import FastAPI, Response
from fastapi.openapi.docs import get_swagger_ui_html
from starlette.staticfiles import StaticFiles

from service.routes import OPEN
from service.state import State


def add_routes(app: FastAPI, state: State) -> None:
    app.mount("/swagger", StaticFiles(packages=[("fastapi_offline", "static")]))

    @app.get("/docs", tags=OPEN, include_in_schema=False)
    async def docs() -> Response:
        return get_swagger_ui_html(
            title="adagm: API",
            openapi_url="openapi.json",
            swagger_js_url="swagger/swagger-ui-bundle.js",
            swagger_css_url="swagger/swagger-ui.css",
            swagger_favicon_url="data:,",
            swagger_ui_parameters={"validatorUrl": None, "tryItOutEnabled": True},
        )
