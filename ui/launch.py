"""The launch token, which marks the browser of the person who started the program."""

import secrets

# Printed only by the command, and only where scripts cannot be confined.
TOKEN = secrets.token_urlsafe(24)


def is_owner(token: str) -> bool:
    return secrets.compare_digest(token.encode(), TOKEN.encode())
