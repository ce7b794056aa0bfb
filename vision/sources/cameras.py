"""Cameras and stream URLs, through PyAV."""

import re
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any, Self

import av

from vision.sources.capture import SCHEMES
from vision.sources.capture_process import CaptureProcess
from vision.sources.decoded import DecodedFrame
from vision.sources.decoding import LiveDecoder, Stamper
from vision.sources.frame import Frame, SourceError

DRIVER = {"darwin": "avfoundation", "win32": "dshow"}.get(sys.platform, "v4l2")
ADDRESSES = {"v4l2": "{}", "dshow": "video={}", "avfoundation": "{}:none"}
PHONE = "Phone"
"""The name of the camera that is a phone's browser."""
WARM_UP_SECONDS = 0.7
"""A webcam's first frames are dark or green while its exposure settles."""
UNDECODABLE_SECONDS = 15.0
"""Longer than any camera takes to send a key frame."""
WAITED_SECONDS = 0.002
BACKLOG_FRAMES = 20
"""This many in a row that needed no waiting for are old news, piling up on the way."""
IDLE_SKIPPED_FRAMES = 3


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
        # On macOS, PyAV 19 adds the device's ids to its name, and they change with the USB port.
        name = re.sub(r"\s+\[uid:.*", "", device.description).strip() or device.name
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
    return not Path(spec).exists() and (spec.isdecimal() or spec.title() == PHONE or bool(_named(spec, list_cameras())))


def find_camera(spec: str) -> Device:
    """By number, device path, name or part of a name. A stream's name is its URL without the password."""
    if is_stream(spec):
        name = re.sub(r"(?<=://)[^/]*@|\?.*", "", spec)
        scheme, rest = spec.split("://", 1)
        if scheme.lower() not in SCHEMES:
            raise SourceError(f"{name}: a stream's address starts with one of {', '.join(SCHEMES)}")
        return Device(name, f"{scheme.lower()}://{rest}")
    if spec.title() == PHONE:
        return Device(PHONE, PHONE)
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


@dataclass(frozen=True)
class _Arrival:
    packet: "av.Packet[Any]"
    own_t: float | None
    arrived: float
    index: int


class Connection:
    """An open camera or stream. Every failure, at the start or later, is a `SourceError`."""

    def __init__(self, spec: str) -> None:
        self.device = find_camera(spec)
        self.name, address = self.device.name, self.device.address
        if self.name == PHONE:
            raise SourceError("a phone is the camera only at the live table: run `tableref watch phone`")
        self._is_stream = is_stream(address)
        how = (address, None) if self._is_stream else (ADDRESSES[DRIVER].format(address), DRIVER)
        self._capture = CaptureProcess(self.name, *how)
        try:
            about = self._capture.read()[0]
            self._decoder = LiveDecoder(
                about["codec"], bytes.fromhex(about["extradata"]), about["aspect"], **about["raw"]
            )
        except BaseException:
            self._capture.close()
            raise
        self.format = self._decoder.format
        self._left_out = 0

    @property
    def skipped(self) -> int:
        """Frames that were damaged, or thrown away undecoded to catch up."""
        return self._left_out + self._decoder.damaged

    def frames(
        self, origin: float | None = None, idle: Callable[[Frame], bool] = lambda frame: False
    ) -> Iterator[DecodedFrame]:
        """Endless. Times are seconds since `origin`, a reading of `time.monotonic` that defaults to now.

        While `idle` says that a frame shows nothing new, most are left undecoded.
        """
        opened, stamper = time.monotonic(), Stamper()
        origin = opened if origin is None else origin
        ready = 0.0 if self._is_stream else opened + WARM_UP_SECONDS
        for arrival, frame in self._decoded(idle):
            frame.t, frame.index = max(0.0, stamper.stamp(frame.t, arrival.arrived) - origin), arrival.index
            if arrival.arrived >= ready:
                yield frame

    def interrupt(self) -> None:
        """From any thread: make `frames` fail, and free the camera."""
        self._capture.interrupt()

    def _decoded(self, idle: Callable[[Frame], bool]) -> Iterator[tuple[_Arrival, DecodedFrame]]:
        """Packets that were passed over are decoded after all if the next one shows that something has begun."""
        passed: list[_Arrival] = []
        idling, decoded_at = False, time.monotonic()
        for arrival in self._arrivals():
            if idling and len(passed) < IDLE_SKIPPED_FRAMES:
                passed.append(arrival)
                continue
            latest = self._decode(arrival)
            idling = self._decoder.independent and any(idle(frame) for _, frame in latest)
            for earlier in () if idling else passed:
                yield from self._decode(earlier)
            yield from latest
            passed, decoded_at = [], arrival.arrived if latest else decoded_at
            if arrival.arrived - decoded_at > UNDECODABLE_SECONDS:
                raise SourceError(f"{self.name}: it sends no picture that can be decoded")

    def _decode(self, arrival: _Arrival) -> list[tuple[_Arrival, DecodedFrame]]:
        return [(arrival, frame) for frame in self._decoder.decode(arrival.packet, arrival.own_t)]

    def _arrivals(self) -> Iterator[_Arrival]:
        backlog = 0
        for index in count():
            asked = time.monotonic()
            message, packet = self._capture.read()
            backlog = 0 if time.monotonic() - asked > WAITED_SECONDS else backlog + 1
            if self._decoder.independent and backlog > BACKLOG_FRAMES and backlog % 2:
                self._left_out += 1
            else:
                yield _Arrival(packet, message["own"], message["arrived"], index)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._capture.close()
