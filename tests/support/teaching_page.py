"""A player who teaches a table in a real browser, corrects whatever differs from the true board, and counts clicks."""

import numpy as np
from shapely import affinity

from tableref.editor.board_editor import BoardEditor
from tableref.games.editor import changed
from tableref.games.puck_football.editor.outcomes import as_typed
from tableref.games.registry import editor_class, load_game
from tests.support.browser import check_layout
from tests.support.teaching import area

LAPTOP = (1366, 768)
CORNER_SHARE = 0.006
"""Of the picture's width: a point further than this from its corner is dragged."""
NOTICED_MM = 2.5
BOX = "element => { const { x, y, width, height } = element.getBoundingClientRect(); return [x, y, width, height]; }"


class Player:
    """A press, a tap, a drag, a chosen file and a typed field with its Enter each count as one click."""

    def __init__(self, page, home=None):
        self.page, self.home, self.clicks = page, home, []

    @property
    def kept(self):
        return BoardEditor(self.home)

    def settle(self, click):
        self.clicks.append(click)
        self.page.wait_for_selector('body:not([aria-busy="true"])')

    def press(self, name, role="button"):
        self.page.get_by_role(role, name=name, exact=role == "button").first.click()
        self.settle(name)

    def type(self, label, text, key="Tab"):
        field = self.page.get_by_label(label, exact=label.startswith("Value")).first
        field.fill(text)
        field.press(key)
        self.settle(f"{label}: {text}")

    def give_photo(self, path):
        with self.page.expect_response("**/api/photos/*"):
            self.page.get_by_label("Choose a photo").set_input_files(path)
        self.settle("a photo")

    def on_screen(self, shares):
        self.page.wait_for_selector(".stage img[src]")
        self.page.evaluate("scrollTo(0, 0)")
        box = self.page.locator(".stage .picture").evaluate(BOX)
        return (np.multiply(shares, box[2:]) + box[:2]).tolist()

    def tap(self, place, size):
        self.page.mouse.click(*self.on_screen(np.divide(place, size)))
        self.settle("a tap")

    def drag(self, handle, to):
        x, y, width, height = handle.locator("circle").evaluate(BOX)
        self.page.mouse.move(x + width / 2, y + height / 2)
        self.page.mouse.down()
        self.page.mouse.move(*to)
        self.page.mouse.up()
        self.settle("a drag")

    def heading(self, words):
        self.page.get_by_role("heading", name=words, level=1).wait_for()

    def look(self, name):
        self.page.wait_for_function("() => !document.querySelector('.stage:not([hidden]) img:not([src])')")
        check_layout(self.page, f"editor-{name}")

    def teach(self, true, corners_px, size_px, lay_pieces, name="taught"):
        """From the set-up page's Table step to its Players step. `lay_pieces` changes the camera's picture."""
        self.press(load_game(true.game).title)
        self.press("Teach it your own", "link")
        self.confirm_corners(corners_px, size_px, max(true.size), name)
        self.correct_marks(true, name)
        self.heading("How large are the pieces?")
        if lay_pieces:
            lay_pieces()
            self.press("Measure them")
            self.correct_pieces(true)
        self.look(f"{name}-pieces")
        self.press("Next")
        self.page.wait_for_selector(".evidence" if lay_pieces else ".trial")
        self.look(f"{name}-trial")
        self.press("Save and play")
        self.heading("Who is playing?")

    def confirm_corners(self, corners_px, size_px, length_mm, name):
        handles = self.page.locator(".handle")
        handles.nth(3).wait_for()
        guessed = np.array(self.kept.draft.placing.corners)
        for corner in corners_px:
            misses = np.linalg.norm(guessed - corner, axis=1)
            if misses.min() > CORNER_SHARE * size_px[0]:
                self.drag(handles.nth(int(misses.argmin())), self.on_screen(np.add(corner, 0.5) / size_px))
                guessed[misses.argmin()] = corner
        self.look(f"{name}-corners")
        self.type("Length", f"{length_mm / 10:g} cm", "Enter")
        self.page.get_by_role("button", name="They are right").wait_for()

    def correct_marks(self, true, name):
        if hasattr(true, "ends"):
            self._name_the_ends(true)
        wanted = self._as_taught(true)
        for part in wanted.sheets()[0].parts:
            self._correct_measures(part, lambda editor: editor.sheets()[0].parts)
        self.look(f"{name}-marks")
        self.press("They are right")
        if hasattr(true, "zones"):
            self.heading("Are these the targets?")
            self.look(f"{name}-targets")
            self._correct_targets(true)
            self.press("They are right")

    def correct_pieces(self, true):
        for piece in self._as_taught(true).pieces():
            self._correct_measures(piece, lambda editor: editor.pieces())

    def _as_taught(self, true):
        ends = (
            {"ends": [end.model_dump() for end in sorted(true.ends, key=lambda end: -end.edge)]}
            if hasattr(true, "ends")
            else {}
        )
        return editor_class(true.game)(changed(true, ends), self.kept.editor.surface)

    def _correct_measures(self, wanted, parts_of):
        for index, measure in enumerate(wanted.measures):
            part = next(each for each in parts_of(self.kept.editor) if each.key == wanted.key)
            if abs(part.measures[index].mm - measure.mm) > NOTICED_MM:
                if not self.page.get_by_role("button", name=part.label, exact=True, pressed=True).count():
                    self.press(part.label)
                self.type(measure.label, f"{measure.mm:.1f}")

    def _name_the_ends(self, true):
        def end_at_right(board):
            return max(board.ends, key=lambda end: end.edge)

        if end_at_right(self.kept.design.board).name != end_at_right(true).name:
            self.press("Swap red and blue")
        for end in self.kept.design.board.ends:
            lanes = next(each.lanes for each in true.ends if each.name == end.name)
            if (end.lanes["run"] < end.lanes["pass"]) != (lanes["run"] < lanes["pass"]):
                self.press(f"Swap {end.name} run and pass")

    def _correct_targets(self, true):
        size = self.kept.design.board.size
        wanted = [(zone, affinity.scale(area(zone), 1, size[1] / true.size[1], origin=(0, 0))) for zone in true.zones]

        def matching(outline):
            zones = self.kept.design.board.zones
            return next(
                (it for it in zones if area(it).boundary.hausdorff_distance(outline.boundary) < NOTICED_MM), None
            )

        right = {zone.id for _, outline in wanted if (zone := matching(outline))}
        for zone in self.kept.design.board.zones:
            if zone.id not in right and zone in self.kept.design.board.zones:
                self._type_value(zone, "n")
        for zone, outline in wanted:
            if matching(outline) is None:
                inward = (
                    zone.circle[2] - 8 if zone.result == "ring" else outline.boundary.distance(outline.centroid) - 7
                )
                self.tap((outline.centroid.x, outline.centroid.y - inward), size)
            taught = matching(outline) or min(
                self.kept.design.board.zones, key=lambda it: area(it).hausdorff_distance(outline)
            )
            if as_typed(taught) != as_typed(zone):
                self._type_value(taught, as_typed(zone))

    def _type_value(self, zone, text):
        shown = self.page.get_by_label(f"Value of {zone.id}", exact=True).count()
        self.type(f"Value of {zone.id if shown else self.kept.draft.hints[zone.id].twin}", text, "Enter")
