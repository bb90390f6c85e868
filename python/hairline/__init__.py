"""Finds and measures the cracks in photos and video of concrete."""

from ._core import (
    Cancelled,
    Crack,
    DetectionSummary,
    Detector,
    Inspection,
    Tracker,
    VideoSummary,
    detect,
    inspect,
    version,
)

__all__ = [
    "Cancelled",
    "Crack",
    "DetectionSummary",
    "Detector",
    "Inspection",
    "Tracker",
    "VideoSummary",
    "detect",
    "inspect",
]
__version__ = version()
