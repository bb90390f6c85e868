"""Finds and measures the cracks in photos and video of concrete."""

from ._core import (
    Cancelled,
    Changes,
    Crack,
    DetectionSummary,
    Detector,
    Inspection,
    Tracker,
    VideoSummary,
    detect,
    diff,
    inspect,
    version,
)

__all__ = [
    "Cancelled",
    "Changes",
    "Crack",
    "DetectionSummary",
    "Detector",
    "Inspection",
    "Tracker",
    "VideoSummary",
    "detect",
    "diff",
    "inspect",
]
__version__ = version()
