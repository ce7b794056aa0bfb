"""Cameras and stream URLs, through PyAV."""

import re
import sys
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import av
from av.container import InputContainer

from vision.sources.decoded import DecodedFrame
from vision.sources.frame import MAX_PIXELS, SourceError
from vision.sources.videos import open_input

DRIVER = {"darwin": "avfoundation", "win32": "dshow"}.get(sys.platform, "v4l2")
SCHEMES = ("http", "https", "rtsp", "rtsps", "rtmp", "srt", "tcp", "udp")
STREAM_OPTIONS = {
    # A playlist could otherwise name a file on this machine.
    "protocol_whitelist": ",".join((*SCHEMES, "tls", "rtp", "crypto")),
    "http_proxy": "",
    "rtsp_transport": "tcp",
    "analyzeduration": "200000",
    "fpsprobesize": "0",
}
SIZES = ("1920x1080", "1280x720")
OPEN_SECONDS = 8.0
STALL_SECONDS = 3.0
WARM_UP_SECONDS = 0.7
"""A webcam's first frames are dark or green while its exposure settles."""
WAITED_SECONDS = 0.002
BACKLOG_FRAMES = 20
"""This many in a row that needed no waiting for are old news, piling up on the way."""
DRIFT = 0.001
"""How much slower than ours a camera's clock may run."""
JUMP_SECONDS = 5.0


@dataclass(frozen=True)
class Device:
    name: str
    """Stays the same when it is plugged in again, unlike its address."""
    address: str


def list_cameras() -> list[Device]:
    try:
        found = av.enumerate_input_devices(DRIVER)
    except (ValueError, av.FFmpegError):
        return []
    seen: Counter[str] = Counter()
    devices = []
    for device in filter(_films, sorted(found, key=lambda device: (len(device.name), device.name))):
        name = device.description.strip() or device.name
        seen[name] += 1
        devices.append(Device(name if seen[name] == 1 else f"{name} ({seen[name]})", device.name))
    return devices


def _films(device: av.DeviceInfo) -> bool:
    """Drivers also list microphones, screens, and on Linux a second node for each camera's metadata."""
    node = Path("/sys/class/video4linux", Path(device.name).name, "index")
    secondary = DRIVER == "v4l2" and node.exists() and node.read_text().strip() != "0"
    has_video = not device.media_types or "video" in device.media_types
    return has_video and not secondary and not device.description.startswith("Capture screen")


def is_stream(spec: str) -> bool:
    return re.match(r"[a-zA-Z][a-zA-Z0-9+.-]+://", spec) is not None


def is_camera(spec: str) -> bool:
    """Whether this names a camera or a stream, and no file."""
    if is_stream(spec) or spec.startswith(("/dev/video", "/dev/v4l/")):
        return True
    return not Path(spec).exists() and (spec.isdecimal() or bool(_named(spec, list_cameras())))


def find_camera(spec: str) -> Device:
    """By number, device path, name or part of a name. A stream's name is its URL without the password."""
    if is_stream(spec):
        name = re.sub(r"(?<=://)[^/]*@|\?.*", "", spec)
        scheme, rest = spec.split("://", 1)
        if scheme.lower() not in SCHEMES:
            raise SourceError(f"{name}: a stream's address starts with one of {', '.join(SCHEMES)}")
        return Device(name, f"{scheme.lower()}://{rest}")
    cameras = list_cameras()
    matches = cameras[int(spec) :][:1] if spec.isdecimal() else _named(spec, cameras)
    if len(matches) == 1:
        return matches[0]
    names = ", ".join(camera.name for camera in matches or cameras)
    if matches:
        raise SourceError(f"camera {spec}: this could be any of {names}")
    raise SourceError(f"camera {spec}: not found; " + (f"there is {names}" if names else "no camera is plugged in"))


def _named(spec: str, cameras: list[Device]) -> list[Device]:
    address = str(Path(spec).resolve()) if spec.startswith("/dev/") else spec
    exact = [camera for camera in cameras if spec.casefold() == camera.name.casefold() or address == camera.address]
    return exact or [camera for camera in cameras if spec and spec.casefold() in camera.name.casefold()]


class Connection:
    """An open camera or stream. Every failure, at the start or later, is a `SourceError`."""

    def __init__(self, spec: str) -> None:
        self.device = find_camera(spec)
        self.name = self.device.name
        self.skipped = 0
        """Frames that were thrown away undecoded, to catch up."""
        self._container = _open(self.device)
        if not self._container.streams.video or self._container.streams.video[0].codec_context is None:
            self._container.close()
            raise SourceError(f"{self.name}: it sends no picture that can be decoded")
        self._stream = self._container.streams.video[0]
        self._stream.codec_context.options = {"max_pixels": str(MAX_PIXELS)}

    def frames(self, origin: float | None = None) -> Iterator[DecodedFrame]:
        """Endless. Times are seconds since `origin`, a reading of `time.monotonic` that defaults to now."""
        opened = time.monotonic()
        origin = opened if origin is None else origin
        ready = opened if is_stream(self.device.address) else opened + WARM_UP_SECONDS
        # Motion JPEG over a network has no timestamps: the demuxer invents 25 a second.
        stamper = Stamper(trusted=self._container.format.name not in ("mpjpeg", "mjpeg", "jpeg_pipe"))
        try:
            for index, picture in enumerate(self._pictures()):
                stamp = stamper.stamp(picture.time, time.monotonic())
                if time.monotonic() >= ready:
                    yield DecodedFrame(picture, max(0.0, stamp - origin), index)
        except av.FFmpegError as error:
            raise SourceError(f"{self.name}: {_cause(error)}") from error
        raise SourceError(f"{self.name}: it stopped sending")

    def _pictures(self) -> Iterator[av.VideoFrame]:
        independent = self._stream.codec_context.codec.intra_only
        backlog = 0
        for packet, waited in self._packets():
            backlog = 0 if waited > WAITED_SECONDS else backlog + 1
            if independent and backlog > BACKLOG_FRAMES and backlog % 2:
                self.skipped += 1
                continue
            try:
                yield from packet.decode()
            except av.InvalidDataError:
                self.skipped += 1

    def _packets(self) -> Iterator[tuple["av.Packet[av.VideoStream]", float]]:
        """Each packet, with the seconds spent waiting for it."""
        asked = time.monotonic()
        while time.monotonic() - asked < STALL_SECONDS:
            try:
                for packet in self._container.demux(self._stream):
                    yield packet, time.monotonic() - asked
                    asked = time.monotonic()
                return
            except av.BlockingIOError:
                # macOS answers "try again" where the other drivers wait.
                time.sleep(WAITED_SECONDS)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._container.close()


class Stamper:
    """Puts a camera's timestamps on our clock, taking the quickest delivery so far as instant."""

    def __init__(self, trusted: bool) -> None:
        self._trusted = trusted
        self._offset: float | None = None
        self._last = 0.0

    def stamp(self, own: float | None, arrived: float) -> float:
        stamp = arrived
        if self._trusted and own is not None:
            if self._offset is not None and arrived - (own + self._offset) < JUMP_SECONDS:
                stamp = min(arrived, own + self._offset + DRIFT * max(0.0, arrived - self._last))
            self._offset = stamp - own
        self._last = max(stamp, self._last + 1e-3)
        return self._last


def _open(device: Device) -> InputContainer:
    for address, driver, options in _attempts(device):
        try:
            return open_input(address, format=driver, options=options, timeout=(OPEN_SECONDS, STALL_SECONDS))
        except av.FFmpegError as error:
            failure = error
    raise SourceError(f"{device.name}: {_cause(failure)}") from failure


def _attempts(device: Device) -> list[tuple[str, str | None, dict[str, str]]]:
    """The best mode first, and at last whatever the camera likes. USB carries 1080p30 only as Motion JPEG."""
    if is_stream(device.address):
        return [(device.address, None, STREAM_OPTIONS)]
    address, always, preferred = {
        "v4l2": (device.address, {}, {"input_format": "mjpeg"}),
        "dshow": (f"video={device.address}", {"rtbufsize": "64M"}, {}),
        "avfoundation": (f"{device.address}:none", {"framerate": "30"}, {"pixel_format": "nv12"}),
    }[DRIVER]
    modes = [{"video_size": size, "framerate": "30", **extra} for extra in (preferred, {}) for size in SIZES]
    return [(address, DRIVER, always | mode) for mode in (*modes, {})]


def _cause(error: av.FFmpegError) -> str:
    if isinstance(error, av.ExitError):
        return "it does not answer"
    if isinstance(error, av.InvalidDataError):
        return "this is no video stream; a phone's camera app shows the stream's own address, often ending in /video"
    if isinstance(error, av.PermissionError):
        return "this program is not allowed to use the camera"
    return (error.strerror or "it failed").lower()
