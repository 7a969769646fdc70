"""The parts that make up a method, and the presets."""

from dataclasses import dataclass, replace

from otio_shots.options import METHOD_SIGNATURES, SIGNATURE_DISTANCES, Options


@dataclass(frozen=True, kw_only=True)
class Settings:
    """`adaptive` weighs the paper's breaking distance with other cues, and needs no threshold."""

    signature: str = "appearance"
    distance: str = "squared"
    weight: str = "rectangular"
    linkage: str = "complete"
    window_seconds: float = 30
    adaptive: bool = False
    threshold: float | None = None

    @staticmethod
    def of(options: Options) -> Settings:
        """Return the method's preset, with the parts that the options replace."""
        signature = options.sequence_signature or METHOD_SIGNATURES[options.sequence_method]
        preset = _PRESETS[options.sequence_method]
        return replace(
            preset,
            signature=signature,
            distance=options.sequence_distance or SIGNATURE_DISTANCES[signature][0],
            weight=options.sequence_weight or preset.weight,
            linkage=options.sequence_linkage or preset.linkage,
            window_seconds=options.sequence_window or preset.window_seconds,
            threshold=preset.threshold if options.sequence_threshold is None else options.sequence_threshold,
        )


# The paper gives no windows or thresholds. These are the best of benchmarks/sequences.py.
_PRESETS = {
    "adaptive": Settings(adaptive=True),
    "o1": Settings(threshold=94),
    "o2": Settings(weight="parabolic", linkage="ward", threshold=86),
    "o3": Settings(weight="parabolic", linkage="ward", threshold=112),
}
