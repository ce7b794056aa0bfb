"""The secrets in the table's two links: one to play, and one only to watch."""

import hmac
import secrets
from contextlib import suppress
from enum import StrEnum
from pathlib import Path

from common.errors import InputError
from common.files import write_whole


class Access(StrEnum):
    PLAY = "play"
    WATCH = "watch"


FILES = {Access.PLAY: "secret", Access.WATCH: "watch-secret"}


class Keys:
    """Kept in a folder, they outlast a restart, so that the phones need not scan again."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder
        self._keys = {access: self._stored(access) or _new_key() for access in Access}
        with suppress(InputError):  # Play goes on with a full disk.
            for access, key in self._keys.items():
                self._store(access, key)

    def __getitem__(self, access: Access) -> str:
        return self._keys[access]

    def access(self, key: str) -> Access | None:
        return next((each for each in Access if hmac.compare_digest(key.encode(), self[each].encode())), None)

    def replace(self, access: Access) -> None:
        """Fails if the new key cannot be stored, since a restart would then bring the old one back."""
        key = _new_key()
        self._store(access, key)
        self._keys[access] = key

    def _stored(self, access: Access) -> str:
        try:
            return (self._folder / FILES[access]).read_text("ascii").strip() if self._folder else ""
        except (OSError, ValueError):
            return ""

    def _store(self, access: Access, key: str) -> None:
        if self._folder:
            write_whole(self._folder / FILES[access], key.encode())


def _new_key() -> str:
    return secrets.token_urlsafe(16)
