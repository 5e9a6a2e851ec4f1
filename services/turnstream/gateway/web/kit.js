/** All that a game's board may import. docs/boards.md describes it. */

export {
  html,
  useCallback,
  useContext,
  useEffect,
  useErrorBoundary,
  useId,
  useLayoutEffect,
  useMemo,
  useReducer,
  useRef,
  useState,
} from "./core/preact.js";
export { BlankMove, Blanks } from "./kit/blanks.js";
export { Card, Die } from "./kit/faces.js";
export { classes, findMove, MoveButton, matches, movesLike, StepButton } from "./kit/moves.js";
export {
  Dice,
  Grid,
  Hand,
  Part,
  PerSeat,
  Pile,
  Question,
  Track,
  Trick,
  useParts,
} from "./kit/parts.js";
export { Piece } from "./kit/pieces.js";
export { Change, happened, mark, News } from "./kit/recent.js";
export { SeatChip } from "./ui/seat.js";
export { Stepper } from "./ui/stepper.js";
export { Tip } from "./ui/tip.js";
