/** Resolves at Ctrl-C or SIGTERM. Call it before starting a server, so that an early signal is not missed. */
export function stopSignal(): Promise<unknown> {
  return new Promise((resolve) => {
    for (const signal of ['SIGTERM', 'SIGINT']) process.once(signal, resolve);
  });
}
