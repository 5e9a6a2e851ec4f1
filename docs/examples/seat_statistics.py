"""How often each seat wins, by game and option: a new consumer that starts from the beginning.

python seat_statistics.py REDIS_URL [--follow]
"""

import argparse
import asyncio
import os
from collections import Counter, defaultdict

from turnstream.contracts.tables import TableInfo
from turnstream.runtime.history import open_history


class Statistics:
    def __init__(self) -> None:
        self.counted: set[str] = set()
        self.games: Counter[tuple[str, int, str]] = Counter()
        self.wins: dict[tuple[str, int, str], Counter[int]] = defaultdict(Counter)

    def count(self, table: TableInfo) -> bool:
        # A table comes again whenever its seats or status change, and perhaps twice.
        if table.result is None or table.table_id in self.counted:
            return False
        self.counted.add(table.table_id)
        winners = [one.seat for one in table.result.standings if one.rank == 1]
        for option in ("all", *(f"{name}={value}" for name, value in table.options.items())):
            self.games[table.ruleset, table.seats, option] += 1
            self.wins[table.ruleset, table.seats, option].update(winners)
        return True

    def show(self) -> None:
        for group, games in sorted(self.games.items()):
            ruleset, seats, option = group
            wins = [self.wins[group][seat] for seat in range(seats)]
            print(f"{ruleset}, {seats} seats, {option}: {games} games, wins by seat {wins}")
        print(flush=True)


async def main(redis_url: str, follow: bool) -> None:
    statistics = Statistics()
    async with open_history(redis_url, archive=os.environ.get("TURNSTREAM_ARCHIVE")) as history:
        async for tables in history.catch_up():
            for table in tables:
                statistics.count(table)
        statistics.show()
        if follow:
            async for table in history.follow():
                if statistics.count(table):
                    statistics.show()


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("redis_url")
    parser.add_argument("--follow", action="store_true")
    asyncio.run(main(**vars(parser.parse_args())))
