"""Running frames through the real pipeline into a match."""

from tableref.games.registry import load_referee
from tableref.match.header import Header
from tableref.match.match import Match
from tableref.pipeline import Pipeline


def referee_frames(game, table, frames, options=None, settings=None):
    settings = settings or {}
    options = load_referee(game, settings, live=False).opening_options(options or {})
    match = Match.create(Header(game, options, settings))
    pipeline = Pipeline(game, table, settings)
    for frame in frames:
        for seen in pipeline.feed(frame, match.history.state):
            match.observe(seen.observation, extra=seen.extra)
    for seen in pipeline.finish():
        match.observe(seen.observation, extra=seen.extra)
    return match
