"""Holding a tournament of Showdown through the API, in which the highest pick wins."""

from tests.support.waiting import eventually

PICKS = (333, 222, 111, 111)


class Event:
    def __init__(self, system, players, organiser=None, seats=4, rounds=1, **more):
        self.organiser = organiser or system.player("Organiser")
        self.players = [system.player(f"Player {n}") for n in range(players)]
        self.by_id = {one.player_id: one for one in (*self.players, self.organiser)}
        body = {"name": "Spring cup", "ruleset": "showdown", "seats": seats, "rounds": rounds}
        self.id = self.organiser.post("/tournaments", **{**body, **more})["tournament_id"]
        self.path = f"/tournaments/{self.id}"
        for player in self.players:
            self.ask(player, "join")
        self._reader = system.client()

    def ask(self, player, what, key=None, **body):
        return player.send("POST", f"{self.path}/{what}", key, json=body).json()

    def read(self):
        return self._reader.get(self.path)

    def export(self):
        return self._reader.send("GET", f"{self.path}/export").content

    def move_to(self, system):
        """Goes on at a host that was restored from this one's backup."""
        self.by_id = {k: system.client(one.token) for k, one in self.by_id.items()}
        for player_id, client in self.by_id.items():
            client.player_id = player_id
        *self.players, self.organiser = self.by_id.values()
        self._reader = system.client()

    def start(self):
        return self.ask(self.organiser, "start")["rounds"][0]["games"]

    def round(self, number):
        """Waits for a round to begin, and returns its games."""
        return eventually(lambda: self.read()["rounds"][number - 1 :])[0]["games"]

    def finished(self):
        eventually(lambda: self.read()["status"] == "finished")
        return self.read()

    def seated(self, game):
        return [self.by_id[one["player_id"]] for one in game["players"]]

    def play(self, game, but=()):
        """The first seat wins, the second comes next, and the others tie."""
        for player, n in zip(self.seated(game), PICKS, strict=False):
            if player not in but:
                player.move(game["table_id"], {"type": "Pick", "n": n})

    def standing(self, player):
        return next(one for one in self.read()["standings"] if one["player_id"] == player.player_id)


def points(game):
    return [one["points"] for one in game["players"]]
