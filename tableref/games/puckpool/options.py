"""What the players agree on before a game."""

from tableref.games.options import Kind, Option

OPTIONS = (
    Option("sides", "Two or four of south, west, north and east, in playing order", Kind.LIST, ("south", "north")),
    Option(
        "colours",
        "The first side's colour; open leaves it to the first pot",
        Kind.CHOICE,
        "open",
        ("open", "black", "white"),
    ),
    Option("pucks", "Pucks of each colour; a carrom set has 9", Kind.CHOICE, 8, (8, 9)),
    Option("two_shots_carry", "A penalty's spare shot survives sinking a puck", Kind.FLAG, True),
    Option(
        "coloured_on_the_full",
        "When the coloured puck may be hit directly",
        Kind.CHOICE,
        "when-cleared",
        ("when-cleared", "never"),
    ),
    Option("start", "Resume after the break: any of turn, shots, black, white", Kind.OBJECT),
)
