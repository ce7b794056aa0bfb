"""What the camera needs to be told about miniature football."""

from dataclasses import replace

from tableref.games.options import Kind, Option

RESULTS = ("incomplete", "fumble", "touchback", "good", "missed", "blocked")

_RECORDING = (
    Option("offence", "Who has the ball on the first play.", Kind.CHOICE, choices=("home", "away")),
    Option("line", "The first line of scrimmage, in yards from the offence's own goal.", Kind.NUMBER),
    Option("carrier", "A pixel on the ball carrier's base in the first frame.", Kind.POINT),
    Option("passer", "The same for the quarterback, if the first play is a pass.", Kind.POINT),
    Option("punter", "The same for the punter, if it is a punt.", Kind.POINT),
    Option("kicker", "The same for the kicker, if it is a field goal or an extra point.", Kind.POINT),
    Option("ball", "A pixel on the ball, if it is an onside kick.", Kind.POINT),
    Option("catcher", "A pixel on whoever takes the pass, pitch-out or kick, once the board has stopped.", Kind.POINT),
    Option("result", "What came of the first play, where the camera cannot see it.", Kind.CHOICE, choices=RESULTS),
    Option("plays", "A text file with a line for each play, such as `run 566,481`.", Kind.FILE),
    Option("home_figure", "A pixel on any home figure in the first frame, instead of --dark.", Kind.POINT),
)
FIRST_PLAY = tuple(option.key for option in _RECORDING)
"""These speak of one recording from its start. Live, taps take their place."""

SETTINGS: tuple[Option, ...] = (
    *(replace(option, live=False) for option in _RECORDING),
    Option("dark", "Who wears the darker jersey.", Kind.CHOICE, "home", ("home", "away", "offence"), "Darker jersey"),
    Option(
        "home_goal",
        "The end of the board's x axis that home defends; auto reads it from each formation.",
        Kind.CHOICE,
        "auto",
        ("auto", "low", "high"),
    ),
    Option("neutral_zone", "The ball's length in yards; 0 for no neutral zone.", Kind.NUMBER, 0.33),
    Option("line_depth", "How many yards behind the line a lineman may stand.", Kind.NUMBER, 1.5),
    Option(
        "stacking",
        "The room needed behind a team-mate: a base's length, five yards, or none.",
        Kind.CHOICE,
        "base",
        ("base", "yards", "allowed"),
    ),
    Option("pivots", "How many men each side may turn when a run is stopped.", Kind.NUMBER, 11),
    Option("stoppages", "How often a play may be stopped for pivots; no limit if left out.", Kind.NUMBER),
    Option("turn_and_burn", "A receiver may be turned after his catch.", Kind.FLAG, True),
    Option("automatic_pitch", "Base lengths within which a pitch-out need not be thrown; 0 for never.", Kind.NUMBER, 0),
    Option("passing", "With the passer figure, or with sticks.", Kind.CHOICE, "passer", ("passer", "sticks")),
    Option("ball_spot", "Where across the field the ball is spotted.", Kind.CHOICE, "middle", ("middle", "hashes")),
    Option("hash_gap", "Between the hash marks, as a share of the field's width.", Kind.NUMBER, 0.2),
    Option("run_box", "How many yards deep a run may start.", Kind.NUMBER, 15),
    Option(
        "placement",
        "What comes of a centre off the ball, or of a run from outside the tackles.",
        Kind.CHOICE,
        "warn",
        ("warn", "flag", "ignore"),
    ),
    Option("knock_down", "What it is when the carrier falls.", Kind.CHOICE, "down", ("down", "fumble")),
)
