// The rules of ../marks/marks.py. The benchmark adds the main.mjs that `new-game` writes.

const CELLS = 500;
const MOVES = 2500;

const onOffer = (moves) => [0, 1, 2].map((step) => (3 * moves + step) % CELLS);

export const initial = () => ({ cells: Array(CELLS).fill(0), moves: 0 });

export function legal({ moves }, seat) {
  if (moves >= MOVES || moves % 2 !== seat) return [];
  return onOffer(moves).map((cell) => ({ type: "Mark", cell }));
}

export function decide({ moves }, seat, { cell }) {
  if (!onOffer(moves).includes(cell)) return { rule: "M1", reason: "that cell is not on offer" };
  return [{ type: "Marked", seat, cell }];
}

export function evolve(state, { seat, cell }) {
  const cells = [...state.cells];
  cells[cell] = seat + 1;
  return { cells, moves: state.moves + 1 };
}

export function result({ cells, moves }) {
  if (moves < MOVES) return null;
  const scores = [1, 2].map((mark) => cells.filter((one) => one === mark).length);
  return scores.map((score, seat) => {
    return { seat, rank: score < scores[1 - seat] ? 2 : 1, score, sources: { cells: score } };
  });
}
