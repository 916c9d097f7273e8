/** The event fields that name a snapshot. A quote inside a JSON string is escaped, so outside text cannot match. */
const SNAPSHOT_FIELD = /[{,]"(?:snapshot|left|from|to)":"([\da-f]{40})"/g;

/** The snapshots that an event's JSON names. The trees of ignored inputs and holdouts are not among them. */
export function listSnapshotIds(eventJson: string): string[] {
  return [...eventJson.matchAll(SNAPSHOT_FIELD)].map(([, snapshot = '']) => snapshot);
}
