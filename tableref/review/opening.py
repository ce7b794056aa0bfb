"""Opening a log or a bare video for review."""

from pathlib import Path

from tableref.analysis.recording import Plan, Progress, referee_recording
from tableref.analysis.saving import check_writable, is_log_of, save_logs
from tableref.match.lines import LogError
from tableref.match.match import Match
from tableref.review.review import Review
from vision.sources.opening import open_source

LOG_SUFFIXES = (".jsonl", ".json", ".log", ".txt", ".bak")


def is_log(path: Path) -> bool:
    if path.suffix.lower() in LOG_SUFFIXES or not path.is_file():
        return path.suffix.lower() in LOG_SUFFIXES
    with path.open("rb") as file:
        return file.read(64).lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n\0").startswith(b"{")


def open_log(log: Path, video: Path | None = None) -> Review:
    review = Review(Match.open(log))
    if video:
        review.point_to(video)
    return review


def open_video(video: Path, log: Path, plan: Plan | None, progress: Progress | None = None) -> tuple[Review, list[str]]:
    """With its earlier log if there is one; else refereed by the plan; else bare. Gives notes for the user too."""
    source = open_source(video)
    if log.exists():
        if not is_log_of(log, video):
            raise LogError(f"{log}: it is not this recording's log; name another with -o")
        return open_log(log, video), [f"Opened the earlier log, {log}"]
    if plan is None:
        return Review(None, source), []
    check_writable(log, overwrite=False)
    analysis = referee_recording(video, plan, progress)
    notes = [*analysis.warnings, *([str(analysis.broke_off)] if analysis.broke_off else []), *save_logs(analysis, log)]
    return Review(Match.open(log)), notes
