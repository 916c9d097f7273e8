export type RefusalCode =
  | 'bad_input'
  | 'not_found'
  | 'person_only'
  | 'wrong_status'
  | 'already_met'
  | 'declined'
  | 'busy'
  | 'lease_lost'
  | 'unavailable'
  | 'damaged';

/** An expected "no": what is wrong, and what to do next. Every surface renders it in its own way. */
export class Refusal extends Error {
  override readonly name = 'Refusal';

  // The build gives its quickest commands a copy of this class each.
  static override [Symbol.hasInstance](value: unknown): value is Refusal {
    return value instanceof Error && value.name === 'Refusal';
  }

  constructor(
    readonly code: RefusalCode,
    message: string,
    readonly next: string,
  ) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The system said no, as to a full disk or a missing file. That is no fault in goalseal. */
export function isSystemError(error: unknown): error is Error & { syscall: string } {
  return error instanceof Error && 'syscall' in error;
}

/** Any error, as its cause and the next step. */
export function asRefusal(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  if (isSystemError(error)) {
    return new Refusal(
      'unavailable',
      error.message,
      'Check that it exists, that you may use it and that the disk has room.',
    );
  }
  const trace = error instanceof Error ? error.stack : undefined;
  return new Refusal('unavailable', trace ?? messageOf(error), 'This is a fault in goalseal. Please report it.');
}
