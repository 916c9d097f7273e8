const INVISIBLE = /\p{Default_Ignorable_Code_Point}+/gu;
/** Emoji and many scripts need a joiner or a selector, one at a time, after a character that is not ASCII. */
const SHAPING = /^(?:\u200c|\ufe0f?\u200d|\ufe0e|\ufe0f)$/;
const TAGS = 0xe0000;

/** `hidden` is what was spelled in tag characters: a copy of ASCII that no screen shows, and that models can read. */
export function withoutInvisible(original: string): { text: string; hidden: string } {
  let hidden = '';
  const text = original.replace(INVISIBLE, (run: string, index: number) => {
    if (SHAPING.test(run) && original.charCodeAt(index - 1) > 0x7f) return run;
    for (const char of run) {
      const code = (char.codePointAt(0) ?? 0) - TAGS;
      if (code >= 0x20 && code < 0x7f) hidden += String.fromCharCode(code);
    }
    return '';
  });
  return { text, hidden };
}
