"""Running a few events through an engine."""


def played(engine, options, *events):
    """The view after the events. One of type `adjust` carries its changes beside the type."""
    state = engine.begin(options)
    for event in events:
        if event["type"] == "adjust":
            state = engine.adjust(state, {key: value for key, value in event.items() if key != "type"}).state
        else:
            state = engine.apply(state, event).state
    return engine.view(state)


def adjust(**changes):
    return {"type": "adjust", **changes}


def tick(t):
    return {"type": "tick", "t": t}


def assert_shows(view, **expected):
    shown = {key: view[key] for key in expected}
    assert shown == expected, shown
