"""`python -m service.probe`: the container's health check, since its image has no curl."""

import sys
from http.client import HTTPConnection

from service.settings import Settings

if __name__ == "__main__":
    connection = HTTPConnection("127.0.0.1", Settings().port, timeout=4)
    connection.request("GET", "/healthz")
    response = connection.getresponse()
    print(response.read().decode())
    sys.exit(response.status != 200)
