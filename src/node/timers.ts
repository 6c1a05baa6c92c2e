/** `setTimeout` for any delay, however long. Gives the function that cancels it. */
export function after(delay: number, action: () => void): () => void {
  if (delay === Number.POSITIVE_INFINITY) return () => {};
  const LONGEST = 2 ** 31 - 1;
  let timer: NodeJS.Timeout;
  const arm = (left: number) => {
    timer = setTimeout(
      left > LONGEST ? () => arm(left - LONGEST) : action,
      Math.min(left, LONGEST),
    );
  };
  arm(delay);
  return () => clearTimeout(timer);
}

/** Waits for `work` to settle either way, but no longer than `patience` milliseconds. */
export function atMost(patience: number, work: Promise<unknown>): Promise<void> {
  return new Promise((resolve) => {
    const cancel = after(patience, resolve);
    void Promise.allSettled([work]).then(cancel).then(resolve);
  });
}
