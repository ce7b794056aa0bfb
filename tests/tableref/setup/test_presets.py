"""Presets: a game's own, and a league's."""

import pytest

from common.errors import InputError
from tableref.cli.flags import game_flags
from tableref.setup.presets import FILE, find_preset, save_preset
from tests.support.live import served


def test_a_flag_overrides_its_preset(tmp_path):
    options, _ = game_flags("carrom", {"preset": "Family", "points": "21"}, tmp_path)
    assert (options["points"], options["queen_points"]) == (21, 5)


def test_a_league_saves_its_options_on_the_page_and_names_them_on_the_command_line(tmp_path):
    def chosen(reply):
        return [preset["name"] for preset in reply.raise_for_status().json()["presets"] if preset["chosen"]]

    with served(tmp_path, game="carrom") as (_, client):
        assert chosen(client.get("/api/presets")) == ["laws"]
        client.patch("/api/setup", json={"options": {"points": 15, "start": {"board": 2}}}).raise_for_status()
        for _ in range(2):
            assert chosen(client.post("/api/presets/save", json={"name": " Tuesday  <b>"})) == ["Tuesday <b>"]
        assert chosen(client.post("/api/presets/choose", json={"name": "family"})) == ["family"]
        assert game_flags("carrom", {"preset": "tuesday-<b>"}, tmp_path) == ({"points": 15}, {})
        for route in ("save", "remove"):
            assert "built" in client.post(f"/api/presets/{route}", json={"name": "LAWS"}).json()["error"]
        assert len(client.post("/api/presets/remove", json={"name": "Tuesday <b>"}).json()["presets"]) == 3


def test_an_unknown_preset_lists_the_known_ones(tmp_path):
    save_preset("carrom", "ours", {}, {}, tmp_path)
    with pytest.raises(InputError, match="no preset 'theirs'; its presets are laws, doubles, family, ours"):
        find_preset("carrom", "theirs", tmp_path)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_file_reads_as_an_editor_saves_it(tmp_path, encoding):
    (tmp_path / FILE).write_bytes('{"carrom":\r\n[{"name": "Café", "options": {"boards": 4}}]}'.encode(encoding))
    assert find_preset("carrom", "café", tmp_path).options == {"boards": 4}


@pytest.mark.parametrize(
    ("text", "cause"),
    [('{"carrom": [', "invalid json"), ('{"carrom": [{"name": "ours", "options": {"best_of": 2}}]}', "best_of must")],
)
def test_a_damaged_file_is_named_and_the_built_in_presets_still_work(tmp_path, text, cause):
    (tmp_path / FILE).write_text(text)
    with pytest.raises(InputError, match=rf"{FILE}: .*{cause}"):
        find_preset("carrom", "ours", tmp_path)
    assert find_preset("carrom", "family", tmp_path).options["points"] == 29


def test_saving_never_writes_over_a_file_that_cannot_be_read(tmp_path):
    (tmp_path / FILE).write_text('{"carrom": [')
    with pytest.raises(InputError, match=FILE):
        save_preset("carrom", "ours", {}, {}, tmp_path)
    assert (tmp_path / FILE).read_text() == '{"carrom": ['
