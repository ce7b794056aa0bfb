"""A whole club night in a real browser, checked against a table worked out here from the scores alone."""

import csv
import io
from collections import Counter

import pytest

from tests.support.browser import PHONE, TELEVISION, check_layout
from tests.support.club import Organiser
from tests.support.live import served

expect = pytest.importorskip("playwright.sync_api").expect

PLAYERS = ("Ann", "Bo", "Cy", "Di", "Ed", "Flo")
LATECOMER, LEAVER = "Gil", "Ed"
SKILL = {"Ann": 21, "Bo": 17, "Cy": 14, "Di": 10, "Ed": 7, "Flo": 6, "Gil": 3}
UPSETS = {("Di", "Gil"): (7, 9), ("Di", "Flo"): (10, 10), ("Flo", "Ed"): (9, 3)}


def score_between(one, other):
    return UPSETS.get((one, other)) or UPSETS.get((other, one), ())[::-1] or (SKILL[one], SKILL[other])


def table_by_hand(scores):
    """Two points a win and one a draw; then points between those level, games, score difference and scored."""
    everyone, taken, tally = (*PLAYERS, LATECOMER), {}, Counter()
    for player in everyone:
        for rival in set(everyone) - {player}:
            played = scores.get((player, rival)) or scores.get((rival, player), ())[::-1]
            own, theirs = played or (0, 0)
            result = (own > theirs) - (own < theirs) if played else 1 if rival == LEAVER else -1
            taken[player, rival] = result + 1
            tally.update({(player, result): 1, (player, "for"): own, (player, "margin"): own - theirs})
    points = {player: 2 * tally[player, 1] + tally[player, 0] for player in everyone}

    def merit(one):
        level = sum(taken[one, rival] for rival in everyone if rival != one and points[rival] == points[one])
        return points[one], level, tally[one, 1] - tally[one, -1], tally[one, "margin"], tally[one, "for"]

    ranked = sorted(everyone, key=merit, reverse=True)
    return [[one, 6, tally[one, 1], tally[one, 0], tally[one, -1], tally[one, "margin"], points[one]] for one in ranked]


def table_on(page):
    rows = page.locator(".standings tbody tr").evaluate_all(
        "rows => rows.map(row => [...row.querySelectorAll('th button, td:not(.place)')].map(cell => cell.textContent))"
    )
    return [[name, *(int(cell.replace("\u2212", "-")) for cell in cells)] for name, *cells in rows]


def tap(page, name):
    page.get_by_role("button", name=name, exact=True).last.click()


class Night:
    def __init__(self, phone):
        self.phone, self.scores, self.games = phone, {}, {}

    def join(self, client):
        self.api = Organiser(client)

    def called(self):
        """Who the phone says is next, once it has caught up with the table."""
        fixture = self.api.get("club/next")["call"]["next"]
        pair = fixture["home"]["name"], fixture["away"]["name"]
        expect(self.phone.locator(".calling")).to_contain_text(f"{fixture['label']}{pair[0]} v {pair[1]}")
        return pair

    def type_result(self):
        pair = self.called()
        tap(self.phone, "Type a result")
        for field, score in zip(self.phone.locator("dialog .scores input").all(), score_between(*pair), strict=True):
            field.fill(str(score))
        tap(self.phone, "Save the result")
        expect(self.phone.locator("dialog")).to_have_count(0)
        self.scores[pair] = score_between(*pair)

    def play_at_the_table(self, final=False):
        pair, club_page = self.called(), self.phone.url
        tap(self.phone, "Start")
        expect(self.phone.locator("#scoreboard")).to_contain_text(pair[1])
        assert tuple(side["name"] for side in self.api.get("state")["scoreboard"]["sides"]) == pair
        self.games[pair] = self.api.get("state")["id"], self.api.finish(*score_between(*pair))
        self.scores |= {} if final else {pair: score_between(*pair)}
        self.phone.goto(club_page)

    def play_until(self, done):
        while not done():
            self.play_at_the_table() if set(self.called()) == {"Bo", "Cy"} else self.type_result()


def test_seven_players_a_round_robin_and_a_final_with_all_that_can_happen(tmp_path, open_page):
    with served(tmp_path / "table", game="puck-football") as (_, client):
        night = Night(phone := open_page(f"{client.url}club/#/players", PHONE))
        night.join(client)
        tap(phone, "Paste or import a list")
        phone.get_by_label("Paste the names").fill("Name\tPaid\n" + "".join(f"{name}\tyes\n" for name in PLAYERS))
        tap(phone, "Add them")
        expect(phone.get_by_role("heading", name="6 players")).to_be_visible()
        phone.get_by_role("link", name="Tonight").click()
        phone.get_by_role("link", name="New competition").click()
        tap(phone, "Everyone")
        phone.get_by_label("Then").select_option(label="A final")
        phone.get_by_text("Puck football\u2019s options").click()
        phone.get_by_label("Overtime").select_option(index=1)
        check_layout(phone, "club-new")
        tap(phone, "Make the draw")
        expect(phone.locator(".standings")).to_be_visible()
        night.play_at_the_table()
        night.play_until(lambda: len(night.scores) == 4)

        tap(phone, "Late arrival")
        phone.get_by_label("Find or add a name").fill(LATECOMER)
        tap(phone, "Add")
        expect(phone.locator("dialog [aria-pressed=true]")).to_contain_text(LATECOMER)
        tap(phone, "Add to the draw")
        expect(phone.locator(".standings tbody tr")).to_have_count(7)
        night.play_until(lambda: len(night.scores) == 9)

        tap(phone, "Entrants")
        phone.get_by_label(LEAVER, exact=True).select_option("withdrawn")
        tap(phone, "Withdraw")
        expect(phone.locator(".standings")).to_contain_text("withdrawn")
        tap(phone, "Close")
        before_the_restart = table_on(phone)
        check_layout(phone, "club-phone")

    with served(tmp_path / "table", game="puck-football") as (_, client):
        night.join(client)
        phone.goto(f"{client.url}club/")
        television = open_page(phone.url, TELEVISION)
        expect(television.locator(".standings")).to_be_visible()
        assert table_on(television) == before_the_restart
        check_layout(television, "club-television")
        night.play_until(lambda: night.api.get("club/next")["call"]["next"]["knockout"])
        assert night.called() == ("Ann", "Bo")
        assert 0 < sum(LEAVER in pair for pair in night.scores) < 6
        assert table_on(phone) == table_by_hand(night.scores)
        night.play_at_the_table(final=True)
        expect(television.locator(".champion")).to_have_text("Ann")

        pair = next(pair for pair in night.games if set(pair) == {"Bo", "Cy"})
        night.scores[pair] = night.scores[pair][::-1]
        night.api.overturn(*night.games[pair], *night.scores[pair])
        expect(television.get_by_role("alert")).to_contain_text("Final: Ann v Cy")
        expect(television.locator(".champion")).to_have_count(0)
        check_layout(television, "club-dispute")
        tap(phone, "Play it again")
        expect(phone.get_by_role("alert")).to_have_count(0)
        assert night.called() == ("Ann", "Cy")
        night.play_at_the_table(final=True)
        expect(television.locator(".champion")).to_have_text("Ann")
        by_hand = table_by_hand(night.scores)
        assert table_on(television) == by_hand

        tap(phone, "Manage")
        with phone.expect_download() as download:
            phone.get_by_role("link", name="Standings, CSV").click()
        rows = csv.DictReader(io.StringIO(download.value.path().read_text("utf-8-sig")))
        assert [(row["player"], int(row["points"])) for row in rows] == [(row[0], row[-1]) for row in by_hand]

        tap(television, "Ann")
        television.get_by_role("link", name="Player\u2019s page").click()
        television.get_by_role("button", name="Total yards").last.click()
        television.get_by_role("button", name="the calls").first.click()
        check_layout(television, "club-player")
        television.locator(".calls a").click()
        expect(television.locator("#panel")).to_contain_text("Run, 4 yards")
