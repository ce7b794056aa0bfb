"""The rule sets that the coaches' association's rulebook describes."""

from tableref.games.options import Preset

_ORIGINAL = {"stacking": "allowed", "turn_and_burn": False, "placement": "ignore"}

PRESETS = (
    Preset(
        "tudor",
        "Tudor, 1968: lines half a base apart, any backfield, no stoppage on a run and no onside kick.",
        {"onside": "never"},
        _ORIGINAL | {"neutral_zone": 1.5, "stoppages": 0},
    ),
    Preset(
        "miggle",
        "Miggle, 2005: as Tudor's, but two men may be turned against a run.",
        {"onside": "never"},
        _ORIGINAL | {"neutral_zone": 1.5, "pivots": 2},
    ),
    Preset(
        "mfca",
        "The coaches' association's suggested game: set-up limits, no stacking, and runs from between the tackles.",
        {"setup_seconds": {"offence": 60, "defence": 15}},
        {"turn_and_burn": False, "placement": "flag"},
    ),
    Preset(
        "league",
        "Common variations: counted plays, hash marks, turn and burn, automatic pitch-outs and passing by sticks.",
        {"timing": "plays", "restraining_gap": 20, "onside": "last-period"},
        {"ball_spot": "hashes", "automatic_pitch": 2, "passing": "sticks", "knock_down": "fumble"},
    ),
)
