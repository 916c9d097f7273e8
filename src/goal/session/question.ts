/** A question mark, and perhaps the Markdown that closes around it and a list of choices. */
const ENDS_IN_QUESTION = /[?？؟][ *_`"'”)\]]*(?:\r?\n *(?:(?:[-*•]|\w[.)]) [^\r\n]*)?)*$/u;

/** Whether an agent's last message leaves the next word to its user. */
export function endsInQuestion(message: string): boolean {
  return ENDS_IN_QUESTION.test(message.slice(-1000));
}
