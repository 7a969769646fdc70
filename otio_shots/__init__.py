"""Video in, editor timeline out: a clip for each shot and a marker for each sequence."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from otio_shots.errors import InputError as InputError
    from otio_shots.errors import OptionError as OptionError
    from otio_shots.errors import OtioShotsError as OtioShotsError
    from otio_shots.errors import OutputError as OutputError
    from otio_shots.live.api import Stream as Stream
    from otio_shots.live.api import stream as stream
    from otio_shots.live.pushed import FrameStream as FrameStream
    from otio_shots.pipeline import detect as detect
    from otio_shots.timeline.build import to_timeline as to_timeline
    from otio_shots.values import AudioStream as AudioStream
    from otio_shots.values import Boundary as Boundary
    from otio_shots.values import Damage as Damage
    from otio_shots.values import Detection as Detection
    from otio_shots.values import Media as Media
    from otio_shots.values import Sequence as Sequence
    from otio_shots.values import Shot as Shot

# OpenTimelineIO imports this package whenever it reads any file, so names load on first use.
_HOMES = {
    "InputError": "errors",
    "OptionError": "errors",
    "OtioShotsError": "errors",
    "OutputError": "errors",
    "detect": "pipeline",
    "stream": "live.api",
    "Stream": "live.api",
    "FrameStream": "live.pushed",
    "to_timeline": "timeline.build",
    "AudioStream": "values",
    "Boundary": "values",
    "Damage": "values",
    "Detection": "values",
    "Media": "values",
    "Sequence": "values",
    "Shot": "values",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted([*_HOMES, "__version__"])
