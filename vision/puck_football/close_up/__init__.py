"""One hanger on a table that was never calibrated: the puck's own shape and the back edge give the geometry."""

from vision.puck_football.close_up.ruling import HangerClicks, HangerOutcome, HangerRuling, PuckSize, rule_on_hanger

__all__ = ["HangerClicks", "HangerOutcome", "HangerRuling", "PuckSize", "rule_on_hanger"]
