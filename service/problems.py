"""Errors as RFC 9457 problem JSON, with the one map from cause to status."""

import math
from http import HTTPStatus

from pydantic import BaseModel, Field
from pydantic.json_schema import SkipJsonSchema
from starlette.responses import Response

from adagm.errors import DocumentError, OptionError

MEDIA_TYPE = "application/problem+json"
STATUSES = {
    "unreadable_body": 400,
    "unauthorized": 401,
    "not_found": 404,
    "method_not_allowed": 405,
    "slow_body": 408,
    "body_too_large": 413,
    "document_too_long": 413,
    "too_many_documents": 413,
    "too_much_work": 413,
    "unsupported_media_type": 415,
    "invalid_document": 422,
    "invalid_request": 422,
    "overloaded": 429,
    "internal_error": 500,
    "starting": 503,
    "draining": 503,
    "unhealthy": 503,
    "deadline_exceeded": 504,
}
_HEADERS = {
    401: {"WWW-Authenticate": "Bearer"},
    408: {"Connection": "close"},
}


class Problem(BaseModel):
    type: str = "about:blank"
    title: str
    status: int
    code: str
    detail: str
    retry_after: SkipJsonSchema[float] = Field(default=1, exclude=True)

    def response(self) -> Response:
        return Response(self.model_dump_json(), self.status, self.headers(), MEDIA_TYPE)

    def headers(self) -> dict[str, str]:
        if self.status in (429, 503):
            return {"Retry-After": str(max(math.ceil(self.retry_after), 1))}
        return _HEADERS.get(self.status, {})

    def plain_status(self) -> int:
        """For protocols that answer 400 to whatever it is no use sending again."""
        return self.status if self.status in (408, 429) or self.status >= 500 else 400


class Refusal(Exception):
    def __init__(self, code: str, detail: str, retry_after: float = 1) -> None:
        super().__init__(detail)
        self.code, self.retry_after = code, retry_after


def problem_of(error: Exception) -> Problem:
    match error:
        case Refusal():
            code, detail = error.code, str(error)
        case DocumentError():
            code, detail = "invalid_document", str(error)
        case OptionError():
            code, detail = "invalid_request", str(error)
        case _:
            code = "internal_error"
            detail = f"{type(error).__name__}; the log has more under this answer's X-Request-ID"
    status, wait = HTTPStatus(STATUSES[code]), getattr(error, "retry_after", 1)
    return Problem(title=status.phrase, status=status, code=code, detail=detail, retry_after=wait)
