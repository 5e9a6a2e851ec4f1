// The small game on boardgame.io. ../marks/marks.py has the same rules for Turnstream.
// Usage: node server.js PORT MOVE [DIRECTORY queued|direct], where a directory selects the file store.

const { INVALID_MOVE } = require("boardgame.io/core");
const { FlatFile, Server, SocketIO } = require("boardgame.io/server");
const { original } = require("immer");

const CELLS = 500;
const MOVES = 2500;
const ON_OFFER = 3;

const offers = Array.from({ length: MOVES }, (_, moves) =>
  Array.from({ length: ON_OFFER }, (_, step) => (ON_OFFER * moves + step) % CELLS),
);
const onOffer = (moves, cell) => offers[moves].includes(cell);

const ways = {
  // As moves are usually written: by changing Immer's draft of the state.
  plain({ G, playerID }, cell) {
    if (!onOffer(G.moves, cell)) return INVALID_MOVE;
    G.cells[cell] = Number(playerID) + 1;
    G.moves += 1;
  },
  // The fastest that we found: Immer does not walk a state that is frozen already.
  tuned({ G, playerID }, cell) {
    const { cells, moves } = original(G);
    if (!onOffer(moves, cell)) return INVALID_MOVE;
    return Object.freeze({ cells: cells.with(cell, Number(playerID) + 1), moves: moves + 1 });
  },
};

function endIf({ G }) {
  if (G.moves < MOVES) return undefined;
  return { cells: [1, 2].map((owner) => G.cells.filter((cell) => cell === owner).length) };
}

const [port, way, dir, writes] = process.argv.slice(2);

// node-persist's write queue saves CPU on a busy server, but holds a lone table up for a second.
class Files extends FlatFile {
  connect() {
    return this.games.init({ dir: this.dir, writeQueue: writes === "queued" });
  }
}

const marks = {
  name: "marks",
  setup: () => ({ cells: Array(CELLS).fill(0), moves: 0 }),
  moves: { mark: ways[way] },
  turn: { minMoves: 1, maxMoves: 1 },
  endIf,
  disableUndo: true,
};

Server({
  games: [marks],
  origins: [],
  db: dir ? new Files({ dir }) : undefined,
  transport: new SocketIO({ socketOpts: { transports: ["websocket"], perMessageDeflate: false } }),
}).run({ port: { host: "127.0.0.1", port: Number(port) } }, () => console.log("listening"));
