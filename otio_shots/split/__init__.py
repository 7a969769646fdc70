"""From a timeline to a clip or a still for each shot or sequence."""
