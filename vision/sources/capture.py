"""The process that talks to a camera's driver or a stream, so that a crash or a hang there ends only itself.

It reads one line of JSON, the `address` and the `driver`, and writes lines of JSON: the stream's format, then one for
each packet, followed by its bytes. A line with `error` is the last.
"""

import ipaddress
import json
import os
import sys
import threading
import time
from collections.abc import Iterator
from typing import Any, BinaryIO
from urllib.parse import urlsplit

import av
from av.container import InputContainer

from vision.sources.containers import open_input, pixel_aspect
from vision.sources.modes import Options, requests

SCHEMES = ("http", "https", "rtsp", "rtsps", "rtmp", "srt", "tcp", "udp")
STREAM_OPTIONS = {
    # A playlist could otherwise name a file on this machine.
    "protocol_whitelist": ",".join((*SCHEMES, "tls", "rtp", "crypto")),
    "http_proxy": "",
    "rtsp_transport": "tcp",
    # Waiting to learn the format of sound that nobody wants can take seconds.
    "allowed_media_types": "video",
    "analyzeduration": "200000",
    "fpsprobesize": "0",
}
UNTIMED_FORMATS = ("mpjpeg", "mjpeg", "jpeg_pipe", "h264", "hevc")
"""These have no timestamps: the demuxer invents 25 a second."""
OPEN_SECONDS = 8.0
RETRY_SECONDS = 0.002


class CaptureError(Exception):
    pass


def open_camera(address: str, driver: str | None) -> InputContainer:
    """Only `container_options` are the driver's alone. PyAV gives `options` to the decoder too, which then takes
    the size that was asked for as the size that came."""
    for options in requests(driver, address) if driver else [STREAM_OPTIONS | tls_options(address)]:
        try:
            return open_input(address, format=driver, container_options=options, timeout=(OPEN_SECONDS, None))
        except av.FFmpegError as error:
            failure = error
    checked = not driver and tls_options(address).get("tls_verify") == "1"
    hint = "; outside this network, a camera needs a certificate that browsers trust" if checked else ""
    raise CaptureError(_cause(failure) + hint)


def tls_options(address: str) -> Options:
    """FFmpeg checks certificates from PyAV 19 on, and not before. A camera at home can only have signed its own."""
    url = urlsplit(address)
    if url.scheme not in ("https", "rtsps"):
        return {}
    host = url.hostname or ""
    try:
        at_home = not ipaddress.ip_address(host).is_global
    except ValueError:
        at_home = "." not in host or host.endswith((".local", ".lan", ".home.arpa"))
    if at_home:
        return {"tls_verify": "0"}
    if sys.platform != "linux":
        return {"tls_verify": "1"}
    import certifi  # PyAV's own TLS library does not know where each Linux keeps its authorities.

    return {"tls_verify": "1", "ca_file": certifi.where()}


def _relay(container: InputContainer, output: BinaryIO) -> None:
    if not container.streams.video or container.streams.video[0].codec_context is None:
        raise CaptureError("it sends no picture that can be decoded")
    stream = container.streams.video[0]
    context, timed = stream.codec_context, container.format.name not in UNTIMED_FORMATS
    raw = {"width": context.width, "height": context.height, "pix_fmt": context.pix_fmt}
    about = {"codec": context.name, "extradata": (context.extradata or b"").hex(), "aspect": pixel_aspect(stream)}
    _say(output, about | {"raw": raw if context.name == "rawvideo" else {}})
    for packet in _packets(container, stream):
        own = packet.pts * float(packet.time_base) if timed and packet.pts is not None and packet.time_base else None
        _say(output, {"bytes": packet.size, "own": own, "arrived": time.monotonic()}, memoryview(packet))
    raise CaptureError("it stopped sending")


def _packets(container: InputContainer, stream: av.VideoStream) -> Iterator["av.Packet[Any]"]:
    """An empty packet is how V4L2 reports a damaged frame. To a decoder it would mean the end."""
    while True:
        try:
            yield from (packet for packet in container.demux(stream) if packet.size)
            return
        except (av.BlockingIOError, av.InvalidDataError):  # macOS answers "try again" where other drivers wait.
            time.sleep(RETRY_SECONDS)
        except av.FFmpegError as error:
            raise CaptureError(_cause(error)) from None


def _cause(error: av.FFmpegError) -> str:
    if isinstance(error, av.ExitError):
        return "it does not answer"
    if isinstance(error, av.InvalidDataError):
        return "this is no video stream; a phone's camera app shows the stream's own address, often ending in /video"
    if isinstance(error, av.PermissionError):
        return "this program is not allowed to use the camera"
    return (error.strerror or "it failed").lower()


def _say(output: BinaryIO, message: dict[str, Any], payload: bytes | memoryview = b"") -> None:
    output.write(json.dumps(message).encode() + b"\n")
    output.write(payload)
    output.flush()


def _exit_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


def main() -> None:
    output = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Some drivers print.
    request = json.loads(sys.stdin.readline())
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    try:
        # Never closed: V4L2 unmaps its buffers under any packet that is still alive.
        container = open_camera(request["address"], request["driver"])
        _relay(container, output)
    except CaptureError as error:
        _say(output, {"error": str(error)})
        os._exit(0)


if __name__ == "__main__":
    main()
