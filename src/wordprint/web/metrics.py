"""The server's counters, for Prometheus. They hold words and versions, and nothing of any sound."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

_DELAYS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1, 2)  # seconds


class Metrics:
    def __init__(self) -> None:
        self.registry = own = CollectorRegistry()
        ProcessCollector(registry=own)
        self.requests = Counter(
            "wordprint_requests", "HTTP requests", ["route", "code"], registry=own
        )
        self.seconds = Histogram(
            "wordprint_request_seconds", "Time to answer", ["route"], registry=own
        )
        self.answers = Counter(
            "wordprint_answers",
            "Predictions and detections, by the closest word",
            ["model", "source", "status", "word"],
            registry=own,
        )
        self.listened = Counter(
            "wordprint_listened_seconds", "Streamed sound", ["model", "source"], registry=own
        )
        self.delay = Histogram(
            "wordprint_detection_delay_seconds",
            "Sound from a word's end to its detection",
            ["model"],
            buckets=_DELAYS,
            registry=own,
        )
        self.streams = Gauge("wordprint_streams", "Open streaming connections", registry=own)
