import av
import cv2
import numpy as np
import pytest

from vision.conditioning.conditioner import Conditioner
from vision.conditioning.gaps import Gap, GapFinder
from vision.conditioning.overlays import text_lines
from vision.conditioning.quality import QualityMonitor
from vision.sources.decoded import DecodedFrame
from vision.sources.frame import Frame

TABLE = cv2.resize(np.random.default_rng(0).integers(70, 170, (9, 16, 3), np.uint8), (640, 360))


def scene(puck_x=60.0):
    return cv2.circle(TABLE.copy(), (round(16 * puck_x), 16 * 250), 16 * 9, (15, 15, 15), -1, cv2.LINE_AA, 4)


def filmed(images):
    raws = (av.VideoFrame.from_ndarray(image, "bgr24").reformat(format="yuv420p") for image in images)
    return [DecodedFrame(raw, index / 30, index) for index, raw in enumerate(raws)]


def conditioned(frames, patient=True):
    conditioner = Conditioner(frames[0], patient)
    return [out for frame in frames for out in conditioner.feed(frame)] + conditioner.flush(), conditioner


def gap_levels(one, other):
    """In every form that a game can ask for."""
    pairs = zip((*one.planes, one.bgr), (*other.planes, other.bgr), strict=True)
    return max(np.quantile(cv2.absdiff(*pair), 0.99) for pair in pairs)


@pytest.mark.parametrize("seed", range(4))
def test_a_clean_slide_passes_through_untouched(seed):
    chance = np.random.default_rng(seed)
    speeds = np.maximum(0, chance.uniform(12, 25) - chance.uniform(0.8, 2) * np.arange(40))
    frames = filmed(map(scene, 60 + np.cumsum([0] * 5 + list(speeds))))
    passed, conditioner = conditioned(frames, patient=bool(seed % 2))
    assert (passed, conditioner.notes) == (frames, [])


@pytest.mark.parametrize("copies", [(2,), (3,), (1, 1, 1, 1, 2)])
def test_repeats_that_pad_a_slow_camera_are_left_out(copies):
    places = [60 + 12 * step for step in range(30) for _ in range(copies[step % len(copies)])]
    passed = [places[frame.index] for frame in conditioned(filmed(map(scene, places)))[0]]
    assert [x for x in passed if 84 <= x < places[-1]] == sorted(set(places))[2:-1]


def test_a_freeze_in_mid_slide_is_left_out_but_a_pause_before_a_flick_is_kept():
    frozen = [60, 64, 68, 72, *[76] * 14, 132, 136, 140]
    assert [frozen[frame.index] for frame in conditioned(filmed(map(scene, frozen)))[0]] == sorted(set(frozen))
    paused = filmed(map(scene, [60, 62, 64, 66, *[68] * 14, 80, 120, 160]))
    assert conditioned(paused)[0] == paused


def test_one_still_frame_between_placing_a_puck_and_flicking_it_is_kept():
    frames = filmed(map(scene, [60, 62, 64, 66, 66, 90, 130]))
    assert conditioned(frames)[0] == frames


def test_blank_frames_are_left_out_but_a_light_that_stays_off_is_shown():
    frames = filmed([scene(), scene(), np.full_like(TABLE, 128), scene(), *[TABLE // 8] * 12])
    assert [frame.index for frame in conditioned(frames)[0]] == [0, 1, *range(3, 16)]


def test_a_lamp_that_changes_colour_is_undone_for_as_long_as_it_lasts():
    frames = filmed([scene()] * 2 + [(scene() * (0.9, 0.55, 1)).astype(np.uint8)] * 10 + [scene()] * 10)
    passed, conditioner = conditioned(frames)
    assert gap_levels(passed[6], frames[0]) <= 6 < gap_levels(frames[6], frames[0])
    assert passed[-1] is frames[-1]
    assert "changed colour" in conditioner.notes[0]


@pytest.mark.parametrize("axis", [0, 1])
def test_bands_are_levelled_from_the_first_frame(axis):
    lines = np.indices(TABLE.shape)[axis]
    frames = filmed((scene() * (1 + 0.1 * np.sin(lines / 12 + 1.9 * n))).astype(np.uint8) for n in range(16))
    clean = filmed([scene()])[0]
    assert max(gap_levels(frame, clean) for frame in conditioned(frames)[0]) <= 5 < gap_levels(frames[0], clean)


@pytest.mark.parametrize("ink", [(255, 255, 255), (0, 0, 0)])
def test_a_printed_clock_is_stopped_while_the_puck_still_moves(ink):
    images = [scene(60 + 10 * n) for n in range(12)]
    for n, image in enumerate(images):
        for place, digit in enumerate(f"1830{51 + n // 3}"):
            cv2.putText(image, digit, (200 + 20 * place, 60), cv2.FONT_HERSHEY_SIMPLEX, 0.8, ink, 2)
    frames = filmed(images)
    passed, conditioner = conditioned(frames)
    assert all((frame.bgr[:100] == frames[0].bgr[:100]).all() for frame in passed)
    assert (passed[-1].grey[100:] == frames[-1].grey[100:]).all()
    assert "clock" in conditioner.faults[0]


def test_a_gap_is_marked_if_the_table_changed_in_it_or_a_whole_play_could_fit():
    finder = GapFinder()
    shown = [(0, 60), (0.1, 60), (2, 60), (2.1, 60), (2.4, 90), (2.5, 90), (4, 200), (4.1, 200), (12, 200)]
    gaps = [finder.before(Frame(scene(x), t)) for t, x in shown]
    assert [gap for gap in gaps if gap] == [Gap(2.5, 4), Gap(4.1, 12)]


def test_a_dim_picture_is_reported_while_it_lasts_and_one_bad_moment_is_not():
    sharp = np.kron(np.random.default_rng(1).integers(60, 200, (18, 32, 3), np.uint8), np.ones((20, 20, 1), np.uint8))
    monitor, advised = QualityMonitor(every_s=5), []
    for t in range(40):
        monitor.update(Frame(sharp // 3 if t == 5 or 15 <= t < 28 else sharp, t), None)
        advised += [t] * bool(monitor.advice)
    (spell,) = monitor.spells.values()
    assert "dark" in spell.advice or "dim" in spell.advice
    assert (spell.began, spell.ended, advised) == (17, 29, list(range(19, 29)))


@pytest.mark.parametrize(("noise_levels", "grainy"), [(3, False), (14, True)])
def test_a_picture_that_was_brightened_until_it_is_grainy_is_reported(noise_levels, grainy):
    monitor, chance = QualityMonitor(every_s=2), np.random.default_rng(2)
    for t in range(6):
        monitor.update(Frame(cv2.convertScaleAbs(TABLE + chance.normal(0, noise_levels, (360, 640, 1))), t), None)
    assert any("grainy" in advice for advice in monitor.advice) == grainy


def test_a_puck_that_slides_along_inside_large_print_is_not_taken_for_a_tick():
    images = [scene(60 + 12 * n) for n in range(30)]
    for image in images:
        for place, letter in enumerate("3205823"):
            cv2.putText(image, letter, (150 + 24 * place, 261), cv2.FONT_HERSHEY_SIMPLEX, 1.05, (255, 255, 255), 2)
    conditioner = conditioned(filmed(images))[1]
    assert text_lines(filmed(images)[0].grey, (205, 255), 30) and conditioner.faults == []


def test_a_clear_puck_that_dims_the_yard_numbers_is_not_taken_for_a_tick():
    images = [scene() for _ in range(8)]
    for n, image in enumerate(images):
        for place, digit in enumerate("20305030"):
            cv2.putText(
                image,
                digit,
                (200 + 20 * place, 60),
                cv2.FONT_HERSHEY_SIMPLEX,
                0.8,
                (150 if place == n - 1 else 255,) * 3,
                2,
            )
    frames = filmed(images)
    assert text_lines(frames[0].grey, (205, 255), 30) and conditioned(frames)[1].faults == []


def test_hash_marks_are_not_taken_for_a_clock():
    field = np.full((100, 400), 100, np.uint8)
    field[40:60, np.arange(400) % 16 < 3] = 235
    assert text_lines(field, (205, 255), 30) == []


@pytest.mark.parametrize(("ticks", "is_a_clock"), [(1, False), (3, True)])
def test_print_on_the_board_that_changes_once_is_not_taken_for_a_clock(ticks, is_a_clock):
    """A white puck on white lettering did that, and the board was pasted over for the rest of the game."""
    conditioner = Conditioner(on_board=lambda px: True)
    for index in range(60):
        picture = np.full((360, 640, 3), 110, np.uint8)
        text = f"20 48 3{min(index // 15, ticks) * 3}"
        cv2.putText(picture, text, (40, 60), cv2.FONT_HERSHEY_SIMPLEX, 0.8, (255, 255, 255), 2)
        conditioner.feed(Frame(picture, index / 15, index))
    assert bool(conditioner.faults) == is_a_clock
