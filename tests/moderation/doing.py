"""Short ways to chat, sanction and report."""


def say(player, table_id, text):
    return player.post(f"/tables/{table_id}/chat", text=text)


def heard(player, table_id):
    return [one["text"] for one in player.get(f"/tables/{table_id}/chat")["items"]]


def impose(moderator, player, sanction, **body):
    moderator.send("PUT", f"/moderation/players/{player.player_id}/{sanction}", json=body)


def lift(moderator, player, sanction):
    moderator.send("DELETE", f"/moderation/players/{player.player_id}/{sanction}")


def rename(player, name):
    return player.send("PATCH", "/me", json={"name": name}).json()["name"]


def block(player, other, method="PUT"):
    player.send(method, f"/me/blocks/{other.player_id}")


def report(player, other, **more):
    player.send("POST", "/reports", json={"player_id": other.player_id, **more})


def reports_about(moderator, player):
    found = moderator.get("/moderation/reports")["items"]
    return [one for one in found if one["player_id"] == player.player_id]


def void(moderator, table_id):
    moderator.send("POST", f"/moderation/tables/{table_id}/void")


def recorded(moderator, **like):
    """The kinds of the latest acts that have these fields, oldest first."""
    acts = moderator.get("/moderation/record", limit=200)["items"]
    return [one["kind"] for one in reversed(acts) if like.items() <= one.items()]
