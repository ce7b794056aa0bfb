"""Recording a live game."""
