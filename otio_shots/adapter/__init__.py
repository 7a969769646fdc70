"""Our OpenTimelineIO plugin. OTIO imports this on every read, so it must stay empty."""
