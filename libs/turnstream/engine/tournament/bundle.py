"""The files in a tournament's export."""

LOG = "tournament.jsonl"
RESULTS = "results.json"
STANDINGS = "standings.csv"


def table_file(table_id: str) -> str:
    return f"tables/{table_id}.jsonl"
