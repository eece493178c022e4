"""Who may see the pages: whoever has the token, or a cookie that was given for it.

The cookie holds no token and opens only the pages, which change nothing. So neither a stolen cookie nor a
request forged by another site can start a job.
"""

import hmac
import time
from hashlib import sha256

from fastapi import Request, Response

COOKIE = "tunery_pages"
LIFETIME_SECONDS = 12 * 3600


class Access:
    def __init__(self, token: str) -> None:
        self._token = token.encode()

    def is_token(self, text: str) -> bool:
        return hmac.compare_digest(sha256(text.strip().encode()).digest(), sha256(self._token).digest())

    def allows(self, request: Request) -> bool:
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        cookie = request.cookies.get(COOKIE, "")
        expiry = cookie.partition(".")[0]
        is_signed = hmac.compare_digest(cookie.encode(), self._cookie(expiry).encode())
        return (scheme.lower() == "bearer" and self.is_token(token)) or (
            is_signed and int(expiry) > time.time()
        )

    def admit(self, request: Request, response: Response) -> None:
        cookie = self._cookie(str(int(time.time()) + LIFETIME_SECONDS))
        secure = request.headers.get("X-Forwarded-Proto", request.url.scheme) == "https"
        response.set_cookie(COOKIE, cookie, LIFETIME_SECONDS, httponly=True, samesite="lax", secure=secure)

    def _cookie(self, expiry: str) -> str:
        return f"{expiry}.{hmac.digest(self._token, f'pages until {expiry}'.encode(), 'sha256').hex()}"
