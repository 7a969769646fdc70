"""Between a `Detection`, a cut list and an OpenTimelineIO timeline."""
