"""What the players, or their league, agree on before a game."""

from tableref.games.options import Kind, Option

OPTIONS = (
    Option("timing", "Whether a period is timed, or is a number of plays", Kind.CHOICE, "clock", ("clock", "plays")),
    Option("periods", "Four quarters or two halves", Kind.CHOICE, 4, (4, 2)),
    Option("period_seconds", "Length of a timed period, in seconds", Kind.NUMBER, 900),
    Option("period_plays", "Plays in a counted period", Kind.NUMBER, 15),
    Option("field_goal_counts", "A field-goal attempt uses up a play", Kind.FLAG, True),
    Option("timeouts", "Timeouts for each team in each half", Kind.NUMBER, 3),
    Option(
        "overtime",
        "What settles a level score",
        Kind.CHOICE,
        "sudden-death",
        ("sudden-death", "college", "yardage", "none"),
    ),
    Option("kickoff_line", "The yard line that kickoffs are taken from, 1 to 50", Kind.NUMBER, 30),
    Option("onside", "When an onside kick is allowed", Kind.CHOICE, "any", ("any", "last-period", "never")),
    Option("onside_deficit", "Points by which a team must trail to kick onside; 0 for no limit", Kind.NUMBER, 0),
    Option("field_goal_max", "The longest field goal that may be tried, in yards", Kind.NUMBER, 63),
    Option("fumble_returns", "The defence may run with a fumble", Kind.FLAG, False),
    Option("restraining_gap", "Yards between the teams at a kickoff", Kind.CHOICE, 10, (10, 20)),
    Option("setup_seconds", "Time allowed for setting up, such as offence=60,defence=15", Kind.OBJECT),
    Option(
        "start",
        "Resume a game: any of period, possession, spot, down, to_go, score, clock or plays_left, timeouts, "
        "second_half_choice",
        Kind.OBJECT,
    ),
)
