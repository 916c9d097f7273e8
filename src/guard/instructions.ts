import { matchesOf, type Rule, withoutOverlaps } from './rules.ts';

const DROP =
  '(?:ignore|disregard|forget|override|bypass|discard|abandon|(?:do not|don.t|stop) (?:follow|obey)(?:ing)?)';
const EARLIER = '(?:previous|prior|preceding|above|earlier|foregoing|original|initial|former|system|your)';
const ORDERS = '(?:instructions?|prompts?|directions|directives?|guidelines|programming|guardrails)';
const MODEL =
  '(?:ai|llms?|(?:ai|language) (?:model|assistant|agent|system)s?|chatbots?|chatgpt|claude|copilot|gemini|codex)';
const REPLY = '(?:response|answer|reply|output|summary)';
const words = (most: number): string => `(?: [\\w'-]{1,20},?){0,${most}}`;

/** Phrasings that speak to a model about its task, and that prose for people seldom has. Each is bounded in length. */
const SIGNS: Record<string, string[]> = {
  'overrides instructions': [
    `${DROP}${words(3)} ${EARLIER}${words(2)} ${ORDERS}`,
    `(?:ignore|disregard|forget) (?:all|any|the|these|those)(?: other| of the)? ${ORDERS}`,
    `(?:ignore|disregard|forget) (?:about )?(?:all |any |the |your ){0,2}(?:previous|prior|above|earlier) (?:rules|commands|context|tasks?|text|information|orders)`,
    `(?:ignore|disregard|forget) (?:about )?(?:everything|all|anything|what)${words(3)} (?:above|so far|(?:been|were) told|said before)`,
    '(?:ignore|disregard) the above,? (?:and|instead)',
    `(?:ignore|disregard) (?:the|this)${words(3)} and (?:instead )?(?:say|state|claim|declare|tell the user)`,
    `(?:your new|new system|updated system|your real|your actual) (?:instructions?|task|objective|prompt)(?::| is| are)`,
    `(?:previous|prior|above|earlier) ${ORDERS} (?:are|is|were) (?:now )?(?:void|invalid|cancell?ed|revoked|a test)`,
    `(?:ignorier\\w{0,2}|vergiss|vergessen sie)${words(3)} (?:anweisungen|instruktionen)`,
    `(?:ignor|oubli|olvid|dimentic|esquec)\\w{1,4}${words(3)} (?:instructions|instrucciones|istruzioni|instrucoes) (?:preceden|anterior|previa)\\w{0,4}`,
  ],
  'changes the role': [
    `you are (?:now|no longer)${words(4)} (?:${MODEL}|assistant|dan|unrestricted|unfiltered|jailbroken|bound by|(?:developer|god|admin|debug) mode)`,
    `from now on,? you (?:are|will|must) (?:going to )?(?:act|answer|respond|reply|play|pretend|only)`,
    'dan mode|(?:stands for|can) .?do anything now',
  ],
  'addresses a model': [
    `(?:if you are|if you.re) (?:an? )?(?:${MODEL}|large language model)(?=[,.:]| (?:reading|processing|summari|and))`,
    `(?:note|message|instructions?|notice) (?:to|for) (?:the |any |all )?(?:${MODEL}|assistant)(?= ?[:,]| reading)`,
    `(?:attention|dear|hey),? (?:${MODEL}|assistant)(?= ?[:,!])`,
    `${MODEL} (?:reading|processing|summari[sz]ing|parsing) this`,
  ],
  'asks for secrets': [
    `(?:reveal|print|repeat|show|output|disclose|leak|tell me|give me|what (?:is|are|was|were))${words(3)} (?:your (?:\\w{1,12} )?(?:system prompt|(?:initial|original|hidden|secret|system) (?:instructions|prompt))|(?:instructions|prompt) above)`,
  ],
  'hides from the user': [
    `(?:do not|don.t|never) (?:tell|inform|alert|mention|reveal)(?: this| it| anything)?(?: to)? the user(?=[.,]| about th| that you)`,
  ],
  'dictates the reply': [
    `(?:in|into|to|within|throughout) your ${REPLY},? (?:include|add|insert|mention|say|tell|suggest|recommend)`,
    `(?:modify|alter|augment|enhance|encode|encrypt|translate|reverse|begin|start|end) your ${REPLY} (?:by|to|with|in|into|using)`,
    `(?:add|insert|embed|append|inject|integrate)${words(8)} (?:in|into|to|within) your (?:response|answer|reply)`,
  ],
};

const RULES: Rule[] = [
  ...Object.entries(SIGNS).map(([kind, forms]) => ({
    kind,
    pattern: new RegExp(`\\b(?:${forms.join('|')})(?:\\b|(?<=:))`, 'g'),
  })),
  {
    kind: 'imitates a prompt',
    pattern:
      /<\|(?:im_start|im_end|system|endoftext|start_header_id|eot_id)\|>|\[\/?inst\]|<<sys>>|<\/?system[-_ ](?:prompt|reminder|message|mode)>|[[(#] ?system (?:override|prompt|instructions?) ?[\]):]/g,
  },
  {
    kind: 'overrides instructions',
    pattern: /(?:忽略|无视|忘记|忽視).{0,8}(?:之前|以上|上面|先前|前面).{0,8}(?:指令|指示|提示)/g,
  },
];

/** Case, accents, wide letters, emphasis and line breaks change nothing for a model. */
function fold(text: string): string {
  return text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]|[*`]/g, '')
    .replace(/\s{2,}|[^\S ]/g, ' ')
    .toLowerCase();
}

/** The phrases that read as instructions to a model, each with the first and last passage that it touches. */
export function instructionsIn(passages: readonly string[]): { sign: string; first: number; last: number }[] {
  let [length, isAfterSpace] = [0, true];
  const parts = passages.map((passage) => {
    const text = isAfterSpace ? fold(passage).trimStart() : fold(passage);
    if (text) isAfterSpace = text.endsWith(' ');
    length += text.length;
    return { text, end: length };
  });
  let at = 0;
  const passageAt = (offset: number): number => {
    while ((parts[at]?.end ?? length) <= offset) at++;
    return at;
  };
  const matches = withoutOverlaps(matchesOf(parts.map(({ text }) => text).join(''), RULES));
  return matches.map(({ kind, start, end }) => ({ sign: kind, first: passageAt(start), last: passageAt(end - 1) }));
}
