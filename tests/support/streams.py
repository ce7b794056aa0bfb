"""A network camera on loopback: Motion JPEG over HTTP, as phones' camera apps serve it."""

import contextlib
import socket
import threading
import time
from collections import deque

import cv2


def jpeg(image):
    return cv2.imencode(".jpg", image, (cv2.IMWRITE_JPEG_QUALITY, 90))[1].tobytes()


class MjpegCamera:
    """Repeats one picture at its rate, or plays a passage and then repeats the last. It can stall, or be unplugged."""

    def __init__(self, picture, rate_hz=15):
        self.stalled = False
        self.plugged = True
        self.sent_at = []
        """When each picture of the latest passage went out."""
        self._picture = picture
        self._gap_s = 1 / rate_hz
        self._passage = deque()
        self._viewers = []
        self._closed = threading.Event()
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._listener.setblocking(False)
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}/video"
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def play(self, pictures):
        self.sent_at = []
        self._passage = deque(pictures)

    @property
    def playing(self):
        return bool(self._passage)

    def _run(self):
        due = time.monotonic()
        while not self._closed.wait(max(0.0, due - time.monotonic())):
            due = max(due, time.monotonic() - self._gap_s) + self._gap_s
            with contextlib.suppress(OSError):
                self._welcome(self._listener.accept()[0])
            if not self.plugged:
                self._hang_up()
            elif not self.stalled:
                self._send_next()
        self._hang_up()

    def _welcome(self, viewer):
        viewer.settimeout(5)
        viewer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._viewers.append(viewer)
        viewer.recv(4096)
        if self.plugged:
            viewer.sendall(b"HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace; boundary=frame\r\n\r\n")

    def _send_next(self):
        if self._passage:
            self.sent_at.append(time.monotonic())
            self._picture = self._passage.popleft()
        part = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%b\r\n"
        for viewer in list(self._viewers):
            try:
                viewer.sendall(part % (len(self._picture), self._picture))
            except OSError:
                self._viewers.remove(viewer)
                viewer.close()

    def _hang_up(self):
        while self._viewers:
            self._viewers.pop().close()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self._closed.set()
        self._thread.join()
        self._listener.close()
