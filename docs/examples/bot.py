"""Plays a game against two of the server's bots: python bot.py http://localhost:8000 dragon"""

import random
import sys

from turnstream.client import Client

url, game = sys.argv[1:]
with Client(url).sign_up("Example bot") as me:
    table = me.create_table(game, seats=3)  # Or take a seat at a friend's: me.join(table)
    me.add_bot(table, "normal")
    me.add_bot(table, "random")
    me.start(table)
    print("Playing at table", table)
    for view in me.turns(table):
        move = random.choice(view["legal"])  # Do better: view["state"] is all that you can see.
        me.move(table, move, expected_version=view["version"])
    for standing in me.view(table)["result"]["standings"]:
        print("{rank}. seat {seat}: {score}".format(**standing))
