"""Between a `Detection` and an OpenTimelineIO timeline."""
