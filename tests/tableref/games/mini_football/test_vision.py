"""Whole plays through the real pipeline, on rendered frames."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from common.errors import InputError
from common.shapes import Label
from tableref.evidence.stills import draw_evidence
from tableref.games.registry import load_vision
from tableref.match.header import Header
from tableref.match.match import Match
from tableref.pipeline import Pipeline
from tests.support.mini_football import GRID, TABLE, Actor, eleven, film, left, picture, pixel, right
from tests.support.puckpool_stills import still
from tests.support.refereeing import referee_frames
from vision.sources.frame import Frame

GAME = "mini-football"


def extras(line, start, end, resume=None):
    """Two blockers and two defenders who run well clear of the ball, and again after a stoppage."""
    actors = []
    for dark, across in ((True, -150), (True, 150), (False, -110), (False, 110)):
        pose, first, way = (right, line, 1) if dark else (left, line + 1, -1)
        moves = {start: pose(first, across), end: pose(first + 4 * way, across)}
        if resume:
            moves |= {resume[0]: moves[end], resume[1]: pose(first + 8 * way, across)}
        actors.append(Actor(dark, moves))
    return actors


def run(line, gain, start=0.4):
    """The back meets a defender after a second, and drives him back until the switch is turned off."""
    back = {start: right(line - 3), start + 1: right(line + gain), start + 1.4: right(line + gain + 1)}
    tackler = {start: left(line + gain + 4), start + 1: left(line + gain), start + 1.4: left(line + gain + 1)}
    return [Actor(True, back), Actor(False, tackler), *extras(line, start, start + 1.4)]


def one_after_another(*plays):
    """The same figures in each play, lifted off the field a moment before they line up again."""
    joined = plays[0]
    for play in plays[1:]:
        joined = [
            replace(old, moves=old.moves | {min(new.moves) - 0.8: None, min(new.moves) - 0.6: new.pose(0)} | new.moves)
            for old, new in zip(joined, play, strict=True)
        ]
    return joined


def refereed(actors, seconds, options=None, covers=lambda t: (), **settings):
    return referee_frames(GAME, TABLE, film(actors, seconds, covers=covers), options, settings)


def events(match):
    return [call.event for call in match.history.calls]


def typed(pose):
    return "{:.0f},{:.0f}".format(*pixel(pose))


def pass_play():
    """The board stops, the quarterback is lifted off, the receiver is pivoted, and the board runs on."""
    x, y, _ = right(46, 60)
    passer = Actor(True, {0.4: left(33), 1.4: left(28), 1.9: None})
    receiver = Actor(
        True,
        {
            0.4: right(40, 60),
            1.4: (x, y, 0),
            2: (x, y, 0),
            2.3: (x, y, -0.5),
            2.4: (x, y, 0.0),
            3: (x, y, 0),
            4: right(53, 60),
        },
    )
    safety = Actor(False, {0.4: left(61, 60), 1.4: left(57, 60), 3: left(57, 60), 4: left(53, 60)})
    return [passer, receiver, safety, *extras(40, 0.4, 1.4, (3, 4))]


def test_a_completed_pass_joins_its_two_bursts():
    hand = lambda t: [(*right(46, 60)[:2], 30)] if 1.9 < t < 2.5 else []  # noqa: E731
    match = refereed(pass_play(), 4.5, covers=hand, line=40, passer=pixel(left(33)), catcher=pixel(right(46, 60)))
    (event,) = events(match)
    assert (event["kind"], event["end"], match.history.questions) == ("pass", "tackle", [])
    assert (event["t"], event["ended"], event["spot"]) == pytest.approx((0.4, 4, 53), abs=0.2)
    play = match.observation(match.history.observations[0])
    exhibit = load_vision(GAME, TABLE, {}).exhibit(play)
    assert [close_up.caption.split(":")[0] for close_up in exhibit.close_ups] == ["First contact", "At the throw"]
    assert "past the line to gain" in exhibit.detail
    assert draw_evidence(picture([]), TABLE.camera, exhibit, "", lambda t: picture([])).any()


def test_a_quarterback_dropping_back_is_sacked_not_turned_around():
    passer = Actor(True, {0.4: left(33), 1.4: left(29), 1.8: left(28)})
    rusher = Actor(False, {0.4: left(41), 1.4: left(29 + 22 / 7.2), 1.8: left(28 + 22 / 7.2)})
    (event,) = events(refereed([passer, rusher, *extras(40, 0.4, 1.8)], 2.3, line=40, passer=pixel(left(33))))
    assert (event["kind"], event["end"]) == ("pass", "sack")
    assert (event["ended"], event["spot"]) == pytest.approx((1.4, 32.06), abs=0.2)


def test_a_kick_is_returned_by_a_man_put_on_the_field_after_the_coverage_has_run(tmp_path):
    returner = Actor(False, {0: None, 2: left(60), 2.8: left(60), 3.8: left(50)})
    cover = Actor(True, {0.4: right(30), 1.6: right(42), 2.8: right(42), 3.8: right(50)})
    others = [
        replace(a, moves={t: (p[0] + 70 * (not a.dark), *p[1:]) for t, p in a.moves.items()})
        for a in extras(30, 0.4, 1.6, (2.8, 3.8))
    ]
    (plays := tmp_path / "plays.txt").write_text(f"kickoff to {typed(left(60))}")
    match = refereed([returner, cover, *others], 4.3, plays=str(plays))
    kickoff = events(match)[-1]
    assert (kickoff["type"], kickoff["return"]["end"]) == ("kickoff", "tackle")
    assert (kickoff["spot"], kickoff["return"]["spot"]) == pytest.approx((60, 50), abs=0.2)
    assert match.history.state.possession == "away"


def test_a_drive_is_cut_into_plays_through_a_change_of_ends_and_an_unnamed_play_is_worked_out(tmp_path):
    third = [actor.mirrored() for actor in run(41, 2.5, 6.4)]
    drive = one_after_another(run(30, 4.5), run(34, 7.5, 3.4), third, [a.mirrored() for a in run(43, 3, 9.4)])
    lines = [f"run {typed(right(27))}", f"run {typed(right(31))}", f"run {typed(third[0].pose(0))}"]
    (plays := tmp_path / "plays.txt").write_text("\n".join(lines))
    match = refereed(drive, 11.3, line=30, plays=str(plays))
    assert [event["spot"] for event in events(match)] == pytest.approx([34.5, 41.5, 43.5, 46], abs=0.3)
    assert (match.history.state.down, match.history.questions) == (3, [])


def test_a_burst_after_the_tackle_with_no_new_line_up_is_asked_about_and_uses_no_down():
    actors = [*run(30, 4)[:2], *extras(30, 0.4, 1.8, (2.6, 3.3))]
    match = refereed(actors, 3.7, line=30, carrier=pixel(right(27)))
    assert (len(events(match)), match.history.state.down) == (1, 2)
    assert ["ran again" in question.body["text"] for question in match.history.questions] == [True]


def test_a_carrier_lost_in_a_pile_is_a_question_and_never_his_blockers_spot():
    blocker = Actor(True, {0.4: right(27, 16), 1.8: right(37, 16)})
    hidden = Actor(True, {0.4: right(27), 0.9: right(30.5), 0.95: None})
    match = refereed([hidden, blocker, *run(30, 4)[1:]], 2.3, line=30, carrier=pixel(right(27)))
    assert events(match) == []
    assert "lost from view" in match.history.questions[0].body["text"]


def test_a_tackler_who_falls_is_run_past():
    back = Actor(True, {0.4: right(27), 2.2: right(39)})
    tackler = Actor(False, {0.4: left(35, 14), 1.1: left(32, 14), 1.3: left(31, 14), 1.4: left(31, 40)}, falls_at=1.35)
    (event,) = events(refereed([back, tackler, *extras(30, 0.4, 2.2)], 2.7, line=30, carrier=pixel(right(27))))
    assert (event["end"], event["spot"]) == ("down", pytest.approx(39, abs=0.2))


def test_a_hand_moving_a_figure_and_a_jolt_of_the_table_are_no_play():
    actors = [Actor(a.dark, {1.5: a.pose(0), 1.56: (a.pose(0)[0] + 3, *a.pose(0)[1:])}) for a in run(30, 4)]
    match = refereed([*actors, Actor(True, {0.3: right(20, 60), 1: right(26, 60)})], 2.3, line=30)
    assert match.history.observations == []


def grainy(image, index):
    return np.clip(image + np.random.default_rng(index).normal(0, 6, image.shape[:2])[..., None], 0, 255).astype("u1")


NO_GAME = {
    "an empty field": lambda frame: grainy(picture([], [(300 + 200 * frame.t, 200, 40)]), frame.index),
    "a covered lens": lambda frame: grainy(np.full_like(frame.bgr, 12), frame.index),
    "a dark room": lambda frame: grainy(frame.bgr // 60, frame.index),
    "another game": lambda frame: np.roll(cv2.resize(still("rack-in-dim-light").bgr, frame.size), 2 * frame.index, 1),
}


@pytest.mark.parametrize("from_s", [0, 0.3])
@pytest.mark.parametrize("shown", NO_GAME)
def test_what_is_not_a_game_gives_no_play_even_once_the_teams_have_lined_up(shown, from_s):
    frames = (Frame(NO_GAME[shown](f), f.t, f.index) if f.t >= from_s else f for f in film(run(30, 4), 1.4, rate=8))
    assert referee_frames(GAME, TABLE, frames, None, {"line": 30}).history.observations == []


def test_a_lens_covered_in_mid_run_is_a_question():
    frames = (Frame(NO_GAME["a covered lens"](f), f.t, f.index) if f.t > 1.1 else f for f in film(run(30, 4), 2))
    match = referee_frames(GAME, TABLE, frames, None, {"line": 30, "carrier": pixel(right(27))})
    assert events(match) == []
    assert "lost from view" in match.history.questions[0].body["text"]


def test_live_taps_name_the_passer_and_then_the_catcher():
    match, pipeline = Match.create(Header(GAME, {"start": {"spot": 40}})), Pipeline(GAME, TABLE, {})
    game_vision, taps = pipeline.game_vision, {2: ("passer", left(33)), 42: ("catcher", right(46, 60))}
    for frame in film(pass_play(), 5):
        for seen in pipeline.feed(frame, match.history.state):
            match.observe(seen.observation)
        if frame.index in taps:
            key, pose = taps[frame.index]
            assert key in [pointer.key for pointer in game_vision.pointers()]
            with pytest.raises(InputError, match="no figure"):
                game_vision.point(key, pixel(right(80)))
            game_vision.point(key, pixel(pose))
    assert [(event["kind"], round(event["spot"])) for event in events(match)] == [("pass", 53)]


def test_review_names_the_passer_and_then_the_receiver_of_a_play_that_nobody_named():
    match = refereed(pass_play(), 4.4, line=40)
    play = match.observation(match.history.observations[0])
    for key, pose in (("passer", left(33)), ("catcher", right(40, 60))):
        rerun = load_vision(GAME, TABLE, {"line": 40}).rerun(play)
        assert key in [pointer.key for pointer in rerun.pointers]
        pipeline, frames = (
            Pipeline(GAME, TABLE, rerun.settings),
            (f for f in film(pass_play(), 4.4) if f.t >= rerun.from_t),
        )
        pipeline.feed(next(frames), match.history.state)
        pipeline.game_vision.point(key, pixel(pose))
        (seen,) = [seen for frame in frames for seen in pipeline.feed(frame, match.history.state)] + pipeline.finish()
        play = seen.observation
    assert (play.play, play.ending.end, play.ending.spot) == ("pass", "tackle", pytest.approx(53, abs=0.2))


def test_a_finger_on_a_back_names_him_before_the_snap():
    offence, defence = eleven(30)
    actors = [Actor(True, {0: pose}) for pose in offence] + [Actor(False, {0: pose}) for pose in defence]
    x, y, _ = offence[10]
    arm = [(x, y + 6, 9), (x, y + 20, 9), *((x, y + along, 30) for along in range(55, 220, 20))]
    game_vision = load_vision(GAME, TABLE, {})
    game_vision.brief(Match.create(Header(GAME, {"start": {"spot": 30}})).history.state)
    for frame in film(actors, 1.6, covers=lambda t: arm if 0.3 < t < 1 else ()):
        game_vision.tracker.feed(frame)
    pieces = game_vision.tracker.pieces
    (carrier,) = (piece for piece in pieces if piece.mark == "carrier")
    assert ((carrier.x, carrier.y), carrier.note) == (
        pytest.approx((x, y), abs=1),
        "the run starts outside the tackles",
    )
    assert {"scrimmage 30", "to gain 40"} <= {getattr(shape, "text", "") for shape in game_vision.piece_shapes(pieces)}


def test_the_line_up_guide_follows_the_score_sheet_with_nothing_moving():
    game_vision, frame = load_vision(GAME, TABLE, {}), Frame(picture([]))
    for team, spot, nose in (("home", 30, 30), ("home", 44, 44), ("away", 25, 75)):
        game_vision.brief(Match.create(Header(GAME, {"start": {"spot": spot, "possession": team}})).history.state)
        game_vision.tracker.feed(frame)
        shapes = game_vision.piece_shapes(game_vision.tracker.pieces)
        labels = {shape.text: shape.at[0] for shape in shapes if isinstance(shape, Label)}
        assert labels["Home's side"] < labels[f"scrimmage {spot}"] == GRID.x_mm(nose) < labels["Away's side"]


def test_a_still_formation_is_judged_and_its_offender_marked():
    offence, defence = eleven(30)
    offence[0] = right(30.6, -150)
    image = picture([(True, pose, False) for pose in offence] + [(False, pose, False) for pose in defence])
    sighting = load_vision(GAME, TABLE, {"offence": "away", "line": 30, "dark": "away"}).look([Frame(image)])
    (flag,) = sighting.call["flags"]
    (offender,) = (sighting.pieces[place] for place in flag["figures"])
    assert (flag["foul"], flag["team"], offender.team, offender.mark) == ("offside", "away", "away", "flagged")
    assert (offender.x, offender.y) == pytest.approx(offence[0][:2], abs=0.7)


def test_a_carrier_off_the_field_is_refused():
    with pytest.raises(InputError, match="--carrier: pixel 5000,10 is not on the field"):
        load_vision(GAME, TABLE, {"carrier": [5000, 10]}).look([Frame(picture([]))])
