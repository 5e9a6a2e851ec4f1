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
export { SeatChip } from "./ui/seat.js";
export { Stepper } from "./ui/stepper.js";
export { Tip } from "./ui/tip.js";
