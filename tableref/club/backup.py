"""A whole club in one ZIP file, and back. Recordings, and the table's links and camera, are left out."""

import re
import shutil
import tempfile
import time
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from common.errors import InputError
from tableref.club.club import DATABASE, Club, Stored
from tableref.club.storage.database import Database
from tableref.live.archive import LOG

KEPT = (f"games/*/{LOG}", "boards/*/*", "presets.json")
PLAIN_NAME = r"(?!\.)[^/\\:\x00-\x1f]{1,200}"
MEMBER = re.compile(rf"{DATABASE}|presets\.json|games/{PLAIN_NAME}/{LOG}|boards/{PLAIN_NAME}/{PLAIN_NAME}")
SPARE_BYTES = 100 << 20
STAGING = ".backup-"


@dataclass
class Restored:
    players: int
    competitions: int
    earlier: str
    """The file in the table's folder that holds the club as it was before."""
    games_added: int = 0
    differing: list[str] = field(default_factory=list)
    """The games whose logs here and in the backup have gone separate ways. Those here are kept."""


def write_backup(club: Club, path: Path) -> None:
    """Play goes on meanwhile: a log only grows, so any moment's copy of it is whole."""
    snapshot = path.with_name(DATABASE)
    club.database.copy_to(snapshot)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as backup:
        backup.write(snapshot, DATABASE)
        for file in (file for pattern in KEPT for file in sorted(club.folder.glob(pattern))):
            if file.is_file() and MEMBER.fullmatch(name := file.relative_to(club.folder).as_posix()):
                backup.write(file, name)
    snapshot.unlink()


def staging_folder(folder: Path) -> tempfile.TemporaryDirectory[str]:
    """On the club's own disk, so that files can be moved into place. What a kill left there is cleared after a day."""
    for left in folder.glob(f"{STAGING}*"):
        if time.time() - left.stat().st_mtime > 24 * 3600:
            shutil.rmtree(left, ignore_errors=True)
    return tempfile.TemporaryDirectory(prefix=STAGING, dir=folder)


def unpack(path: Path) -> Stored:
    """Beside the file. Everything is checked before anything of the club's is touched."""
    try:
        with zipfile.ZipFile(path) as backup:
            members = list(_members(backup))
            if sum(member.file_size for member, _ in members) + SPARE_BYTES > shutil.disk_usage(path.parent).free:
                raise InputError("there is not enough room on the disk to unpack that backup")
            for member, name in members:
                (path.parent / name).parent.mkdir(parents=True, exist_ok=True)
                with backup.open(member) as source, (path.parent / name).open("wb") as target:
                    shutil.copyfileobj(source, target)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError):
        raise InputError("that is not a club's backup, or it is damaged; nothing was changed") from None
    if not (path.parent / DATABASE).stat().st_size:
        raise InputError(f"the backup's {DATABASE} is empty; nothing was changed")
    return Stored(Database(path.parent / DATABASE))


def restore(club: Club, stored: Stored) -> Restored:
    """The players and competitions become the backup's. No game here is removed, and no log is made shorter."""
    unpacked = stored.database.path.parent
    earlier = club.folder / f"club-before-restore-{time.strftime('%Y-%m-%d-%H%M%S')}.sqlite"
    if not earlier.exists():
        club.database.copy_to(earlier)
    restored = Restored(len(stored.roster.players), len(stored.competitions), earlier.name)
    for log in sorted(unpacked.glob(f"games/*/{LOG}")):
        _restore_log(club, log, restored)
    for source in (*unpacked.glob("boards/*"), *unpacked.glob("presets.json")):
        if not (target := club.folder / source.relative_to(unpacked)).exists():
            target.parent.mkdir(exist_ok=True)
            source.rename(target)
    stored.database.copy_to(club.database.path)
    club.notices.clear()
    club.load()
    return restored


def _members(backup: zipfile.ZipFile) -> Iterator[tuple[zipfile.ZipInfo, str]]:
    """With their names in the table's folder. A backup that was unpacked and zipped again has a folder round it."""
    roots = [name.removesuffix(DATABASE) for name in backup.namelist() if name.rpartition("/")[2] == DATABASE]
    if not roots:
        raise InputError(f"that is not a club's backup: it holds no {DATABASE}")
    root = min(roots, key=len)
    for member in backup.infolist():
        if member.filename.startswith(root) and MEMBER.fullmatch(name := member.filename.removeprefix(root)):
            yield member, name


def _restore_log(club: Club, source: Path, restored: Restored) -> None:
    game_id = source.parent.name
    target = club.archive.log(game_id)
    if target.exists():
        here, there = target.read_bytes(), source.read_bytes()
        if here.startswith(there):
            return
        if not there.startswith(here) or game_id == club.archive.playing:
            restored.differing.append(game_id)
            return
        club.archive.release(game_id)
    else:
        target.parent.mkdir(exist_ok=True)
        restored.games_added += 1
    source.replace(target)
