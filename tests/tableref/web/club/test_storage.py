"""The club's files: migrations, damage, rebuilding, and backing up and restoring."""

import io
import sqlite3
import zipfile
from contextlib import closing

import pytest

from tableref.club.storage.database import MIGRATIONS, Database, StorageError
from tests.support.club import club_at, write_game

ZIP = {"Content-Type": "application/zip"}


def an_evening(club):
    cup = club.create("Ann", "Bo", "Cy", "Di", format="swiss")
    for red in (7, 0, 14):
        club.call("POST", f"{club.next(cup)}/start")
        club.finish(red, 3)
    club.call("POST", f"{club.next(cup)}/results", scores=[1, 2])
    club.call("POST", "evening/warm-up")
    return cup


def everything(club, cup):
    pages = [club.get(f"players/{player['id']}") for player in club.get("players")["players"]]
    return club.get(cup), club.get(f"{cup}/fixtures?decided=true"), club.get("ratings"), pages


def restore(club, data):
    return club.client.post("/api/club/restore", content=data, headers=ZIP)


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def test_a_file_of_the_first_version_is_migrated_with_its_rows(folder):
    folder.mkdir()
    with Database(folder / "club.sqlite", MIGRATIONS[:1]).transaction() as connection:
        connection.execute("INSERT INTO players (id, name) VALUES ('a', 'Ann')")
    with club_at(folder) as club:
        assert (club.get("players/a")["name"], club.get("players/a/practice")) == ("Ann", {"drills": []})


def test_a_migration_that_fails_leaves_the_file_as_it_was(tmp_path):
    Database(path := tmp_path / "club.sqlite")
    with pytest.raises(StorageError, match="syntax error"):
        Database(path, (*MIGRATIONS, "DROP TABLE attempts; NOT SQL;"))
    with Database(path).transaction() as connection:
        assert connection.execute("SELECT count(*) FROM attempts").fetchone() == (0,)


def test_a_newer_file_is_left_alone_and_the_table_plays_on(club, folder):
    Database(folder / "club.sqlite", (*MIGRATIONS, "CREATE TABLE later (id);"))
    before = (folder / "club.sqlite").read_bytes()
    assert "newer tableref" in club.refused("GET", "players")
    assert club.call("POST", "evening/start")["stage"] == "playing"
    assert (folder / "club.sqlite").read_bytes() == before


def test_a_damaged_file_is_set_aside_and_a_damaged_log_is_named(club, folder):
    (folder / "club.sqlite").write_bytes(b"scribble" * 999)
    write_game(folder, "bad", "AB", 1, 0).write_text("{")
    write_game(folder, "killed-as-it-began", "AB", 1, 0).write_text("")
    first, second = club.get("club")["notices"]
    assert "restore a backup" in first and "bad" in second
    assert next(folder.glob("club-damaged-*")).read_bytes() == b"scribble" * 999


def test_everything_derived_is_rebuilt_from_the_logs(folder):
    with club_at(folder) as club:
        before = everything(club, cup := an_evening(club))
        club.call("POST", "club/rebuild")
        assert everything(club, cup) == before
    (folder / "club-index.sqlite").write_bytes(b"scribble" * 999)
    with club_at(folder) as club:
        assert everything(club, cup) == before


def test_a_backup_restores_the_whole_club_on_another_table_and_twice_counts_nothing_twice(club, folder, tmp_path):
    before = everything(club, cup := an_evening(club))
    (folder / "secret").write_text("key")
    backup = club.client.get("/api/club/backup").content
    assert "secret" not in zipfile.ZipFile(io.BytesIO(backup)).namelist()
    with club_at(tmp_path / "other") as other:
        other.add("Stranger")
        assert [restore(other, backup).json()["games_added"] for _ in range(2)] == [3, 0]
        assert everything(other, cup) == before
    with closing(sqlite3.connect(min((tmp_path / "other").glob("club-before-restore-*")))) as earlier:
        assert earlier.execute("SELECT name FROM players").fetchall() == [("Stranger",)]


def test_games_played_since_a_backup_still_count_after_it_is_restored(club):
    cup = club.create("Ann", "Bo", "Cy", format="winner-stays-on")
    backup = club.client.get("/api/club/backup").content
    for red in (7, 0, 14):
        club.call("POST", f"{club.next(cup)}/start")
        club.finish(red, 3)
    before = everything(club, cup)
    restore(club, backup).raise_for_status()
    assert everything(club, cup) == before


def test_a_bad_backup_changes_nothing(club, folder):
    before = everything(club, cup := an_evening(club))
    good = club.client.get("/api/club/backup").content
    with closing(sqlite3.connect(":memory:")) as foreign:
        foreign.execute("CREATE TABLE recipes (name)")
        databases = b"", b"scribble" * 999, foreign.serialize()
    for bad in (b"", good[:-40], zipped({"notes.txt": "x"}), *(zipped({"club.sqlite": one}) for one in databases)):
        response = restore(club, bad)
        assert response.status_code == 400, response.text
    assert everything(club, cup) == before
    assert not list(folder.glob(".backup-*"))


def test_only_a_clubs_own_files_are_taken_from_a_backup_even_one_zipped_again_in_a_folder(club, folder, tmp_path):
    club.add("Ann")
    files = {"club.sqlite": (folder / "club.sqlite").read_bytes(), "secret": "x", "games/../../game.jsonl": "x"}
    assert restore(club, zipped({f"My club/{name}": data for name, data in files.items()})).json()["players"] == 1
    assert not [*tmp_path.rglob("game.jsonl"), *tmp_path.rglob("secret")]
