"""Games played one after another at several tables, through the project's own client."""

import itertools
import random
import threading
import time
import traceback

from tests.chaos.history import Contest, Game, History, Player
from tests.chaos.seat import Seat, send_by_http
from tests.support.fleet import GAMES
from tests.support.waiting import eventually
from turnstream.client import Client

_PLAYERS = 5
_ROUNDS = 2
_PATIENCE_SECONDS = 120


class Workload:
    """A context manager. `pause` is the mean time that a player thinks, in seconds.

    `tournaments` names the games of which tournaments are held too, one after another.
    """

    def __init__(self, urls, seed=0, rulesets=GAMES, pause=0.05, bots=True, tournaments=()):
        self.urls = urls
        self.pause = pause
        self.history = History()
        self.given_up = threading.Event()
        self._last_games = threading.Event()
        self._seed = seed
        self._rulesets = rulesets
        self._bots = bots
        self._tournaments = tournaments

    def __enter__(self):
        for number in range(_PLAYERS):
            with Client(self.urls[0]) as client:
                client.sign_up(f"Player {number + 1}")
                self.history.players.append(Player(client.player_id, client.token))
        self._tables = [
            self._start(self._play_games, number, ruleset)
            for number, ruleset in enumerate(self._rulesets)
        ]
        self._tables += [self._start(self._hold_tournaments, one) for one in self._tournaments]
        return self

    def __exit__(self, *_):
        self.finish(0)

    def acknowledged(self, since=0):
        """The moves that have been, from that place in the history on."""
        return [move for move in self.history.moves[since:] if move.outcome == "acknowledged"]

    def wait_for_play(self, moves=5):
        """Until every game has had some more moves."""
        since = len(self.history.moves)

        def enough():
            assert not self.history.surprises, self.history.surprises
            rulesets = {game.table_id: game.ruleset for game in self.history.games}
            played = [rulesets.get(move.table_id) for move in self.acknowledged(since)]
            return all(played.count(ruleset) >= moves for ruleset in self._rulesets)

        eventually(enough, _PATIENCE_SECONDS, "more moves in every game")

    def repeat_moves(self, chance):
        """Sends the newest moves again, which may still be on their way, and some old ones."""
        moves = list(self.history.moves)
        chosen = moves[-6:] + chance.sample(moves, min(4, len(moves)))
        for thread in [self._start(send_by_http, chance.choice(self.urls), one) for one in chosen]:
            thread.join()

    def finish(self, seconds=_PATIENCE_SECONDS):
        """Lets the games under way be played to their end, at full speed."""
        self.pause = 0
        self._last_games.set()
        deadline = time.monotonic() + seconds
        for thread in self._tables:
            thread.join(max(0, deadline - time.monotonic()))
        self.given_up.set()
        for thread in self._tables:
            thread.join(30)
        return self.history

    def _start(self, job, *arguments):
        def run():
            try:
                job(*arguments)
            except Exception:
                self.history.surprises.append(traceback.format_exc())

        thread = threading.Thread(target=run, daemon=True)
        thread.start()
        return thread

    def _play_games(self, number, ruleset):
        for count in itertools.count(number):
            chance = random.Random(f"{self._seed} {number} {count}")
            game = self._set_up(ruleset, chance, with_bot=self._bots and count % 3 == 2)
            self._play([game], chance)
            if self._last_games.is_set():
                return

    def _play(self, games, chance):
        seats = [Seat(self, game, one, chance.random()) for game in games for one in game.players]
        for thread in [self._start(seat.play) for seat in seats]:
            thread.join()

    def _client(self, player, chance):
        return Client(chance.choice(self.urls), player.token, _PATIENCE_SECONDS)

    def _hold_tournaments(self, ruleset):
        for count in itertools.count():
            chance = random.Random(f"{self._seed} tournament {ruleset} {count}")
            with self._client(chance.choice(self.history.players), chance) as organiser:
                contest = self._open(organiser, ruleset, chance)
                while len(contest.tables) < contest.rounds and not self.given_up.is_set():
                    self._play(self._next_round(organiser, contest, ruleset), chance)
            if self._last_games.is_set():
                return

    def _open(self, organiser, ruleset, chance):
        wish = {"ruleset": ruleset, "seats": 3, "rounds": _ROUNDS, "settings": {"rated": False}}
        made = organiser.post("/tournaments", name="Cup", **wish)
        contest = Contest(made["tournament_id"], _ROUNDS)
        self.history.contests.append(contest)
        for player in self.history.players:
            with self._client(player, chance) as client:
                client.post(f"/tournaments/{contest.tournament_id}/join")
        organiser.post(f"/tournaments/{contest.tournament_id}/start")
        return contest

    def _next_round(self, reader, contest, ruleset):
        """Waits for a tournament's next round, and returns its games."""
        path, played = f"/tournaments/{contest.tournament_id}", len(contest.tables)
        begun = eventually(lambda: reader.get(path)["rounds"][played:], _PATIENCE_SECONDS, path)[0]
        by_id = {player.player_id: player for player in self.history.players}
        games = [
            Game(one["table_id"], ruleset, [by_id[p["player_id"]] for p in one["players"]], False)
            for one in begun["games"]
        ]
        contest.tables.append(begun["tables"])
        self.history.games += games
        return games

    def _set_up(self, ruleset, chance, with_bot):
        players = chance.sample(self.history.players, 2 if with_bot else 3)
        clients = [self._client(player, chance) for player in players]
        creator, *guests = clients
        try:
            game = Game(creator.create_table(ruleset, 3), ruleset, players, rated=not with_bot)
            self.history.games.append(game)
            for guest in guests:
                guest.join(game.table_id)
            if with_bot:
                creator.add_bot(game.table_id, "random")
            creator.start(game.table_id)
        finally:
            for client in clients:
                client.close()
        return game
