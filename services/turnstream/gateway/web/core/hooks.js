import { ApiError } from "./api.js";
import { useEffect, useMemo, useRef, useState } from "./preact.js";

const RETRY_AFTER = 3000;

/**
 * The answer of `load`, asked again when an input changes, after an outage, and `every` so many
 * milliseconds while the page is in sight.
 * @template T
 * @param {() => Promise<T> | T} load
 * @param {unknown[]} inputs
 * @returns {{data?: T, error?: unknown, reload: () => void}}
 */
export function useLoad(load, inputs, every = 0) {
  const question = useMemo(() => ({}), inputs);
  const [round, setRound] = useState(0);
  const [answer, setAnswer] = useState(
    /** @type {{question?: {}, data?: T, error?: unknown}} */ ({}),
  );
  const reload = () => setRound((count) => count + 1);

  useEffect(() => {
    let wanted = true;
    let timer = 0;
    /** @param {number} pause */
    const again = (pause) => {
      timer = setTimeout(() => (document.hidden ? again(1000) : reload()), pause);
    };
    Promise.resolve(load()).then(
      (data) => {
        if (!wanted) return;
        setAnswer({ question, data });
        if (every) again(every);
      },
      (error) => {
        if (!wanted) return;
        setAnswer((last) => ({ ...(last.question === question && last), question, error }));
        if (error instanceof ApiError && error.passing) again(RETRY_AFTER);
      },
    );
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [question, round]);

  return answer.question === question ? { ...answer, reload } : { reload };
}

/** Runs one piece of work at a time, so that a double click does it once.
 * @param {(error: unknown) => void} onError */
export function useWork(onError) {
  const running = useRef(false);
  const [busy, setBusy] = useState(false);

  /** @param {() => unknown} work */
  async function run(work) {
    if (running.current) return;
    running.current = true;
    setBusy(true);
    try {
      await work();
    } catch (error) {
      onError(error);
    } finally {
      running.current = false;
      setBusy(false);
    }
  }
  return { busy, run };
}

/** @param {EventTarget} target @param {string} type @param {(event: any) => void} listener */
export function useListener(target, type, listener) {
  const latest = useRef(listener);
  latest.current = listener;
  useEffect(() => {
    const call = (/** @type {Event} */ event) => latest.current(event);
    target.addEventListener(type, call);
    return () => target.removeEventListener(type, call);
  }, [target, type]);
}

/** Whether a media query matches, kept up to date. @param {string} query */
export function useMedia(query) {
  const media = useMemo(() => matchMedia(query), [query]);
  const [, rerender] = useState({});
  useListener(media, "change", () => rerender({}));
  return media.matches;
}
