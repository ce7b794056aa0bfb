import av
import numpy as np

from tests.support.streams import jpeg
from vision.sources.decoding import RENEW_PACKETS, LiveDecoder


def test_renewing_the_decoder_loses_no_frame_and_spoils_none_that_is_held():
    decoder, levels = LiveDecoder("mjpeg"), [index % 256 for index in range(RENEW_PACKETS + 5)]
    packets = (av.Packet(jpeg(np.full((16, 16, 3), level, np.uint8))) for level in levels)
    frames = [frame for packet in packets for frame in decoder.decode(packet, None)]
    assert [frame.grey[0, 0] for frame in frames] == levels
