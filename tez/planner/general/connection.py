"""HTTP to one llama-server: no proxy, no redirect, and no key in any message."""

import http.client
import ipaddress
import json
import math
import os
import ssl
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from typing import Any, Self
from urllib.parse import quote, urlsplit

from pydantic import BaseModel, ValidationError

from tez.errors import TezError

KEY, TIMEOUT = "TEZ_SERVER_KEY", "TEZ_SERVER_TIMEOUT"
_DEFAULT_SECONDS = 120.0
_LARGEST_REPLY, _LONGEST_MESSAGE = 4_000_000, 200

_tls = cache(ssl.create_default_context)


class _Error(BaseModel):
    message: str


class _Refusal(BaseModel):
    error: _Error


@dataclass(frozen=True)
class Address:
    url: str
    is_secure: bool
    host: str
    port: int
    prefix: str

    @classmethod
    def parse(cls, url: str) -> Self:
        """Opens nothing. A refused URL is not repeated, since it may hold a password."""
        try:
            parts = urlsplit(url)
            host, port = parts.hostname, parts.port
        except ValueError:
            raise TezError("The server's URL is not valid") from None
        if parts.scheme not in ("http", "https") or not host:
            raise TezError("A server's URL is http:// or https:// and then its host")
        if "@" in parts.netloc or parts.query or parts.fragment:
            raise TezError(f"A server's URL cannot hold a user name or a query: put the key in {KEY}")
        is_secure = parts.scheme == "https"
        if not is_secure and not _is_loopback(host):
            raise TezError(f"Plain HTTP to {host} would expose the table's names and the key: use https://")
        # People copy the OpenAI-style address, which ends in /v1.
        prefix = quote(parts.path.rstrip("/").removesuffix("/v1"), safe="/%")
        return cls(
            f"{parts.scheme}://{parts.netloc}{prefix}",
            is_secure,
            host,
            port or (443 if is_secure else 80),
            prefix,
        )

    def call[Shape: BaseModel](
        self, endpoint: str, shape: type[Shape], body: dict[str, Any] | None = None
    ) -> Shape:
        """A GET, or with a body a POST."""
        status, reply = self._exchange(endpoint, body)
        if status in (401, 403):
            advice = f"refused the key in {KEY}" if _key() else f"needs a key: put it in {KEY}"
            raise TezError(f"The server at {self.url} {advice}")
        if 300 <= status < 400:
            raise TezError(f"The server at {self.url} redirects elsewhere: give its final URL")
        try:
            if status == 200:
                return shape.model_validate_json(reply)
            message = _Refusal.model_validate_json(reply).error.message
        except ValidationError:
            raise self._stranger(f"status {status} from {endpoint}") from None
        message = " ".join((message.replace(_key(), "[key]") if _key() else message).split())
        state = "is not ready" if status == 503 else f"failed at {endpoint} with status {status}"
        raise TezError(f"The server at {self.url} {state}: {message[:_LONGEST_MESSAGE]}")

    def _exchange(self, endpoint: str, body: dict[str, Any] | None) -> tuple[int, bytes]:
        headers = {"Content-Type": "application/json"} | (
            {"Authorization": f"Bearer {_key()}"} if _key() else {}
        )
        method, sent = ("GET", None) if body is None else ("POST", json.dumps(body).encode())
        try:
            with closing(self._connection()) as connection:
                connection.request(method, self.prefix + endpoint, sent, headers)
                response = connection.getresponse()
                return response.status, response.read(_LARGEST_REPLY)
        except TimeoutError:
            raise TezError(
                f"The server at {self.url} gave no answer in {_seconds():g} s ({TIMEOUT})"
            ) from None
        except OSError as error:
            raise TezError(f"Cannot reach the server at {self.url}: {error.strerror or error}") from None
        except http.client.HTTPException, UnicodeError:
            raise self._stranger(f"no HTTP reply from {endpoint}") from None

    def _connection(self) -> http.client.HTTPConnection:
        if self.is_secure:
            return http.client.HTTPSConnection(self.host, self.port, timeout=_seconds(), context=_tls())
        return http.client.HTTPConnection(self.host, self.port, timeout=_seconds())

    def _stranger(self, sign: str) -> TezError:
        return TezError(f"{self.url} does not answer as a llama-server with one chat model does ({sign})")


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _key() -> str:
    key = os.environ.get(KEY, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise TezError(f"{KEY} may hold only printable ASCII characters")
    return key


def _seconds() -> float:
    try:
        seconds = float(os.environ.get(TIMEOUT) or _DEFAULT_SECONDS)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds < math.inf:
        raise TezError(f"{TIMEOUT} must be a number of seconds above 0")
    return seconds
