const SIGNALS = { SIGINT: 'Ctrl-C', SIGTERM: 'SIGTERM', SIGHUP: 'the terminal closing (SIGHUP)' };

let controller: AbortController | undefined;

/** From the first call on, these signals no longer end the process: they abort the signal that is returned. */
export function interrupts(): AbortSignal {
  if (controller) return controller.signal;
  controller = new AbortController();
  for (const [name, cause] of Object.entries(SIGNALS))
    process.on(name, () => controller?.abort(`Stopped by ${cause}.`));
  return controller.signal;
}
