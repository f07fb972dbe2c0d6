"""What differs between protocols before and after a route: the key's place, the form of errors."""

from starlette.datastructures import Headers
from starlette.responses import Response

from service.problems import Problem


class Dialect:
    """Ours. Another vendor's is a subclass, and its routes have its `name` as their tag."""

    name = ""
    """Also the `route` of a vendor's metrics and logs."""
    key_advice = "send the key as 'Authorization: Bearer KEY'"

    def key(self, headers: Headers) -> str:
        scheme, _, token = headers.get("authorization", "").partition(" ")
        return token.strip() if scheme.lower() == "bearer" else ""

    def refuse(self, problem: Problem) -> Response:
        return problem.response()
