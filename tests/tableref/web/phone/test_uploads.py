import ssl

import httpx
import psutil
import pytest

from tests.support.live import eventually, served
from tests.support.recordings import number_on, numbered
from tests.support.streams import jpeg


def phone_of(table, folder, **invitation):
    """A client that trusts nothing but the table's own certificate."""
    address, _, key = table.post("/api/phone", json=invitation).json()["links"][0]["url"].partition("?key=")
    trust = ssl.create_default_context(cafile=folder / "phone" / "certificate.pem")
    return httpx.Client(base_url=address, headers={"Authorization": f"Bearer {key}"}, verify=trust, trust_env=False)


def send(phone, times, run="first", first=0, **changes):
    pictures = [jpeg(numbered(first + index)) for index in range(len(times))]
    query = {"run": run, "codec": "mjpeg", "now": max(times), "t": times, "size": list(map(len, pictures))} | changes
    return phone.post(
        "/api/frames", params=query, content=b"".join(pictures), headers={"Content-Type": "video/x-frames"}
    )


def listening():
    return [each.laddr.port for each in psutil.Process().net_connections() if each.status == psutil.CONN_LISTEN]


def test_frames_keep_their_capture_times_and_a_batch_sent_twice_counts_once(tmp_path):
    with served(tmp_path) as (live_table, table), phone_of(table, tmp_path) as phone:
        live_table.feed.play_from(10.0)
        for _ in range(2):
            assert send(phone, [50.0, 50.03, 50.1]).json()["key"] is False
        frames = list(iter(lambda: live_table.feed.take(0), None))
    assert list(map(number_on, frames)) == [0, 1, 2]
    assert [frame.t - frames[0].t for frame in frames] == pytest.approx([0, 0.03, 0.1], abs=1e-4)


def test_only_the_links_holder_sends_pictures_and_it_can_do_nothing_else(tmp_path):
    with served(tmp_path) as (live_table, table), phone_of(table, tmp_path) as phone:
        assert phone.get("/api/state").status_code == 404
        assert {send(phone, [1.0], **bad).status_code for bad in ({"size": 3}, {"codec": "gif"}, {"t": "nan"})} == {400}
        assert send(phone, [1.0], codec="vp8", run="garbled").json()["key"] is True
        phone_of(table, tmp_path, new=True).close()
        assert send(phone, [1.0]).status_code == 401
        assert live_table.feed.latest is None


def test_the_latest_page_is_the_camera_and_the_earlier_one_is_told(tmp_path):
    with served(tmp_path) as (live_table, table), phone_of(table, tmp_path) as phone:
        live_table.feed.play_from(10.0)
        send(phone, [90.0])
        send(phone, [2.0], run="second", first=7)
        assert send(phone, [91.0]).status_code == 409
        assert number_on(live_table.feed.latest) == 7


def test_a_phone_finds_its_way_back_after_a_restart_and_its_port_closes_with_another_camera(tmp_path):
    with served(tmp_path) as (_, table):
        phone = phone_of(table, tmp_path)
    with served(tmp_path) as (_, table), phone:
        assert send(phone, [1.0]).status_code == 200
        assert phone.base_url.port in listening()
        table.patch("/api/setup", json={"camera": None}).raise_for_status()
        assert phone.base_url.port not in listening()


def test_a_gap_in_the_pictures_is_marked_in_the_game(tmp_path):
    with served(tmp_path, game="pocket-afl") as (live_table, table), phone_of(table, tmp_path) as phone:
        live_table.start()
        live_game, feed = live_table.live_game, live_table.feed
        feed.play_from(10.0)
        send(phone, [1.0])
        eventually(lambda: live_game.camera_loop.analysed_t)
        send(phone, [1.1, 1.2], run="woken")
        eventually(lambda: live_game.camera_loop.analysed_t == feed.latest.t)
        feed.play_from(feed.now() + 30)
        send(phone, [1.0], run="woken again")
        eventually(lambda: any(line.body.get("gap", 0) >= 30 for line in live_game.match.history.lines))
