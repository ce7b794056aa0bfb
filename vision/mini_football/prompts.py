"""What the live picture tells the coaches about each figure while the board is off."""

from collections.abc import Sequence
from dataclasses import dataclass

from vision.mini_football.coach import CoachInput
from vision.mini_football.downs import Down
from vision.mini_football.gridiron import Man
from vision.mini_football.histories import History
from vision.mini_football.lineups import Lineup
from vision.mini_football.observations import FigureMark, PlayKind, Stance
from vision.mini_football.passes import Stoppage
from vision.mini_football.pivots import Pivots


@dataclass(frozen=True)
class Prompt:
    mark: FigureMark | None = None
    note: str = ""
    belongs: Stance | None = None


def before_snap(lineup: Lineup, told: CoachInput) -> dict[int, Prompt]:
    faults = (*lineup.cautions(told), *lineup.faults(told))
    prompts = {
        man.number: Prompt(FigureMark.FLAGGED, fault.text * (man is fault.men[0]))
        for fault in faults
        for man in fault.men
    }
    if told.carrier is not None:
        prompts[told.carrier] = Prompt(FigureMark.CARRIER, prompts.get(told.carrier, Prompt()).note)
    return prompts


def at_stoppage(down: Down, history: History, men: Sequence[Man]) -> dict[int, Prompt]:
    """Who is engaged and who may be turned, how far each pass would be, and who must be put back."""
    lineup, told = history.lineup, history.told
    field = Stoppage(lineup, down.bursts, told.carrier)
    caught = told.catcher is not None
    prompts = {}
    for man in field.men:
        mark = field.mark(man)
        if caught and mark in (FigureMark.CARRIER, FigureMark.ELIGIBLE):
            mark = FigureMark.FREE
        measured = mark == FigureMark.ELIGIBLE and lineup.kind == PlayKind.PASS and lineup.formation.house.sticks
        yards = field.throw_yards(man)
        prompts[man.number] = Prompt(mark, f"{yards:.1f} yd, {yards * lineup.grid.yard_mm:.0f} mm" * measured)
    if told.catcher is not None:
        prompts[told.catcher] = Prompt(FigureMark.CARRIER)
    for breach in down.breaches(history, Pivots(field.men, men, lineup.grid), len(down.bursts)):
        returner = lineup.kind.returned and not caught and breach.after.dark != lineup.offence_dark
        if not returner:
            prompts[breach.after.number] = Prompt(FigureMark.FLAGGED, breach.text, lineup.stance(breach.before))
    return prompts
