"""Putting a fixture on the table, with the right names, options and handicap."""

from dataclasses import replace

from common.errors import InputError
from rules.engine import IllegalError, Json
from tableref.club import organising
from tableref.club.club import Club
from tableref.club.competition import Entrant, Fixture
from tableref.club.logs import HEADER_KEY, Ticket, has_begun
from tableref.club.progress import Progress
from tableref.club.results import Assignment
from tableref.games.names import MAX_NAME_LENGTH
from tableref.games.registry import load_game, plugin
from tableref.games.seats import PARTNERS, seats_by_side
from tableref.live.live_table import LiveTable
from tableref.match.commands import Enter
from tableref.setup.catalogue import needs_table


class GameUnderWayError(IllegalError):
    """The table is in use, and the sender has not said to leave that game."""


def start_fixture(club: Club, table: LiveTable, progress: Progress, fixture_id: str, leave: bool = False) -> None:
    """Its next game, or the one that was left unfinished. A second tap changes nothing."""
    competition, fixture = progress.competition, organising.playable(progress, fixture_id)
    if progress.at_table(fixture):
        return
    if any(other.elsewhere and other is not fixture for other in map(progress.busy.get, fixture.pair) if other):
        raise IllegalError("one of them is playing at another table; type that result in first")
    check_free(table, leave)
    set_up_for(table, competition.rules.game)
    if unfinished := progress.outcomes(fixture).unfinished:
        own_options = table.choices.options
        table.resume(unfinished.id)
        table.choices = table.choices.but(options=own_options)
        give_head_start(table)
    else:
        _start(club, table, progress, fixture)
    club.refresh()
    if fixture.elsewhere:
        club.save(organising.send_elsewhere(club.progress(competition.id), fixture.id, elsewhere=False))
    if (featured := club.featured()) and featured.competition.id != competition.id:
        club.save(replace(club.progress(competition.id).competition, featured=club.next_featured()))


def in_use(table: LiveTable) -> bool:
    live_game = table.live_game
    return bool(live_game and live_game.counts and not live_game.over and has_begun(live_game.match))


def check_free(table: LiveTable, leave: bool) -> None:
    if in_use(table) and not leave:
        raise GameUnderWayError("a game is under way at the table")


def set_up_for(table: LiveTable, game: str) -> None:
    """Two games that share a board share its calibration."""
    fit = table.table
    if table.choices.game == game:
        return
    if fit and fit.board.game == plugin(game).board_kind:
        table.choose(game=game, board=table.choices.board)
        table.use_table(fit)
    elif table.choices.source and needs_table(game):
        raise InputError(f"the camera is not set up for {load_game(game).title}; see Menu, Set up, on the table's page")
    else:
        table.choose(game=game)


def give_head_start(table: LiveTable) -> None:
    """It follows the header, so a game that a kill left with only its header is given it on resuming."""
    if (live_game := table.live_game) is None or live_game.match.history.lines:
        return
    if (ticket := Ticket.of(live_game.match.header)) and ticket.opening:
        event = {"type": "adjust", "t": 0, "set": ticket.opening}
        table.home.with_room(lambda: live_game.match.do(Enter(event), note="Handicap", request="handicap"))


def _start(club: Club, table: LiveTable, progress: Progress, fixture: Fixture) -> None:
    """The entrants take it in turns to play the game's first side."""
    competition, options = progress.competition, organising.game_options(progress.competition.rules)
    entrants = [competition.entrant(entrant) for entrant in fixture.pair]
    if len(progress.outcomes(fixture).games) % 2:
        entrants.reverse()
    seats = seats_by_side(competition.rules.game, options)
    players: dict[str, list[tuple[str, str]]] = {}
    for own_seats, entrant in zip(seats.values(), entrants, strict=True):
        players |= _seated(club, own_seats, entrant)
    numbers = {side: entrant.handicap for side, entrant in zip(seats, entrants, strict=True)}
    handicap, opening = organising.own_handicap(competition.rules), Json()
    uneven = handicap is not None and len(set(numbers.values())) > 1
    if handicap:
        options = {key: value for key, value in (options | handicap.options(numbers)).items() if value is not None}
        opening = handicap.adjustment(numbers) if uneven else {}
    assignment = Assignment(competition.id, fixture.id, entrants[0].id)
    ticket = Ticket(
        assignment=assignment, order=club.next_order(), players=players, handicapped=uneven, opening=opening
    )
    names = {seat: PARTNERS.join(name for _, name in people)[:MAX_NAME_LENGTH] for seat, people in players.items()}
    _start_with(table, names, options, {HEADER_KEY: ticket.model_dump(mode="json")})
    give_head_start(table)


def _seated(club: Club, seats: tuple[str, ...], entrant: Entrant) -> dict[str, list[tuple[str, str]]]:
    people = [(club.roster[player].id, club.roster[player].name) for player in entrant.players]
    return {seat: people[place :: len(seats)] for place, seat in enumerate(seats)}


def _start_with(table: LiveTable, names: dict[str, str], options: Json, extra: Json) -> None:
    """The competition's options and handicap are for this game alone: a friendly after it has the table's own."""
    own = table.choices
    table.choices = own.but(options=options, names=names)
    try:
        table.start(extra)
    except BaseException:
        table.choices = own
        raise
    table.choices = own.but(names=names)
