export interface Screening {
  /** Why the call may not be made, whoever approves. */
  refusal?: string;
  /** The kinds of action for which it needs approval or a grant. */
  held?: string[];
  /** It is known to change the project. */
  changesFiles?: boolean;
}

export const OFF_LIMITS: Screening = {
  refusal:
    "goalseal's records and the host's hook settings are not an agent's to touch. Ask the user if one has to change.",
};
