/** Something that a model or a tool waits for until the test opens it. */
export function latch() {
  let open: (value?: unknown) => void;
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return { opened, open };
}
