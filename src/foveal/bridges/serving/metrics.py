"""Counts and times, for Prometheus. No label holds anything that a caller wrote."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from foveal.bridges.serving.queue import WorkQueue

_SECONDS = (0.01, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120, 300)


class Metrics:
    def __init__(self, queue: WorkQueue) -> None:
        self.registry = registry = CollectorRegistry()
        self.requests = Counter(
            "foveal_requests", "Requests, by ok or error code.", ["outcome"], registry=registry
        )
        self.seconds = Histogram(
            "foveal_request_seconds",
            "Time to a successful answer, with the wait for a worker.",
            buckets=_SECONDS,
            registry=registry,
        )
        self.analyses = Counter(
            "foveal_analyses",
            "Analyses finished, by whether the store had all of it.",
            ["cache"],
            registry=registry,
        )
        self.shared = Counter(
            "foveal_shared_requests", "Requests that joined an identical one.", registry=registry
        )
        running = Gauge("foveal_jobs_running", "Jobs that have a worker.", registry=registry)
        running.set_function(lambda: queue.running)
        waiting = Gauge("foveal_jobs_waiting", "Jobs that wait for a worker.", registry=registry)
        waiting.set_function(lambda: queue.waiting)
        ProcessCollector(registry=registry)
        self.requests.labels("ok")
        for cache in ("hit", "miss"):
            self.analyses.labels(cache)
