/** How this process was asked to talk. Data goes to stdout, and talk to stderr. */
export const mode = { json: false, yes: false };

/** Stands for ESC in goalseal's own colours until they are written. Outside text can't guess it. */
export const OWN_ESCAPE = `\ue000${Math.random()}`;
