/**
 * `setTimeout` for any delay, however long. Gives the function that cancels it. Messages that came
 * while this thread was busy are read first, since one of them may cancel it.
 */
export function after(delay: number, action: () => void): () => void {
  if (delay === Number.POSITIVE_INFINITY) return () => {};
  const LONGEST = 2 ** 31 - 1;
  let timer: NodeJS.Timeout | undefined;
  let immediate: NodeJS.Immediate | undefined;
  function wait(left: number): void {
    if (left > 0) timer = setTimeout(wait, Math.min(left, LONGEST), left - LONGEST);
    else immediate = setImmediate(action);
  }
  wait(delay);
  return () => {
    clearTimeout(timer);
    clearImmediate(immediate);
  };
}

/** Waits for `work` to settle either way, but no longer than `patience` milliseconds. */
export function atMost(patience: number, work: Promise<unknown>): Promise<void> {
  return new Promise((resolve) => {
    const cancel = after(patience, resolve);
    void Promise.allSettled([work]).then(cancel).then(resolve);
  });
}
