"""The presets of the chosen game: listing them, taking one up, and saving the league's own."""

from fastapi import APIRouter

from rules.engine import Json
from tableref.games.registry import camera_settings, plugin, rule_options
from tableref.live.live_table import LiveTable
from tableref.setup.presets import find_preset, lasting, presets, remove_preset, save_preset
from tableref.web.orders import Body, Name


class Named(Body):
    name: Name


def routes(live_table: LiveTable) -> APIRouter:
    router, folder = APIRouter(), live_table.home.folder

    @router.get("/presets")
    def listed() -> Json:
        """The chosen game's, each with `name`, `help`, `own` and `chosen`."""
        choices, game = live_table.choices, live_table.choices.chosen_game
        rules, camera = rule_options(game), camera_settings(game)
        return {
            "presets": [
                {
                    "name": preset.name,
                    "help": preset.help,
                    "own": preset not in plugin(game).presets(),
                    "chosen": lasting(rules, preset.options) == lasting(rules, choices.options)
                    and lasting(camera, choices.settings | preset.settings) == lasting(camera, choices.settings),
                }
                for preset in presets(game, folder)
            ]
        }

    @router.post("/presets/choose")
    def choose(body: Named) -> Json:
        """Its options replace all others. Camera settings that it does not give stay, since they describe the room."""
        with live_table.lock:
            game, settings = live_table.choices.chosen_game, live_table.choices.settings
            preset = find_preset(game, body.name, folder)
            live_table.choose(options=preset.options, settings=settings | preset.settings)
            return listed()

    @router.post("/presets/save")
    def save(body: Named) -> Json:
        with live_table.lock:
            choices = live_table.choices
            save_preset(choices.chosen_game, body.name, choices.options, choices.settings, folder)
            return listed()

    @router.post("/presets/remove")
    def remove(body: Named) -> Json:
        with live_table.lock:
            remove_preset(live_table.choices.chosen_game, body.name, folder)
            return listed()

    return router
