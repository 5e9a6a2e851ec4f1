"""What a process counts of its own work."""

from prometheus_client import Counter, Gauge, Histogram

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10)

MOVES = Counter("turnstream_moves", "Moves appended to logs.", ["service"])
BATCH_SECONDS = Histogram(
    "turnstream_batch_seconds",
    "From reading a batch of commands to having answered it.",
    ["service"],
    buckets=_SECONDS,
)
FAULTS = Counter("turnstream_faults", "Messages sent to the dead letters.", ["service"])
PARTITIONS_HELD = Gauge(
    "turnstream_partitions_held", "Partitions that this worker holds.", ["service"]
)
ANSWER_SECONDS = Histogram(
    "turnstream_answer_seconds",
    "From taking a command to its answer, measured on the oldest of each delivery.",
    buckets=_SECONDS,
)
REFUSALS = Counter("turnstream_refusals", "Requests that the gateway refused.", ["code"])
SOCKETS = Gauge("turnstream_sockets", "Open WebSockets.")
