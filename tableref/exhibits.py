"""The evidence for a logged game: each observation's exhibit, drawn on the frame that it was made from."""

from collections.abc import Callable
from pathlib import Path

from calibration.arrays import Image
from tableref.evidence import draw_evidence, save_picture
from tableref.games.eyes import load_eyes
from tableref.match.ledger import Entry
from tableref.match.lines import LogError
from tableref.match.match import Match
from tableref.pipeline import logged_camera, logged_table
from tableref.shapes import Exhibit
from vision.frame import Frame
from vision.steady import laid_onto
from vision.videos import Video


class Exhibits:
    def __init__(self, match: Match) -> None:
        self.match = match
        self.table = logged_table(match.header)
        self.eyes = load_eyes(match.header.game, self.table, match.header.settings)

    def called(self) -> list[Entry]:
        """The observations that became a call, a question or a warning."""
        story = self.match.story
        return [entry for entry in story.observations if story.ledger.group(entry.id)[1:] or "warnings" in entry.body]

    def exhibit(self, observation: Entry) -> Exhibit:
        seen = self.match.observation(observation)
        try:
            return self.eyes.exhibit(seen)
        except (LookupError, ArithmeticError, ValueError) as error:
            raise LogError(f"line {observation.first.number}: this observation's parts do not fit together") from error

    def frame(self, observation: Entry, video: Video, t: float) -> Frame:
        """A frame near an observation, in the pixels that it was measured in: steadied, if the video was hand-held."""
        frame, onto_t = video.frame_at(t), observation.body.get("steadied_to")
        return frame if onto_t is None else laid_onto(video.frame_at(onto_t), frame, self.table) or frame

    def picture_from(self, observation: Entry, video: Video) -> Image:
        return self.picture(observation, lambda t: self.frame(observation, video, t).bgr, video.path.name)

    def picture(self, observation: Entry, image_at: Callable[[float], Image], source: str) -> Image:
        """`image_at` gives the recording's picture at a time of the source."""
        seen = self.match.observation(observation)
        footnote = f"{source}, frame {seen.frame} at {seen.frame_t:.2f} s"
        camera = logged_camera(observation, self.table)
        return draw_evidence(image_at(seen.frame_t), camera, self.exhibit(observation), footnote, image_at)


def save_evidence(match: Match, stem: str, video: Video, folder: Path) -> list[Path]:
    exhibits, saved = Exhibits(match), []
    for number, entry in enumerate(exhibits.called(), 1):
        picture = exhibits.picture_from(entry, video)
        saved.append(save_picture(picture, folder / f"{stem}-{number:03}-{entry.body['kind']}.jpg"))
    return saved
