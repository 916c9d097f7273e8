import type { Grammar } from '../languages.ts';

/** Just enough about a language to match its brackets. */
export interface Lexicon {
  comments: RegExp[];
  /** Text in which a bracket is no bracket. */
  literals: RegExp[];
  /** What else can go from the top level, since it declares nothing. A group named `kept` stays. */
  noise: RegExp[];
  /** The brackets whose insides declare nothing at the top level. */
  hollow: string;
  /** Matches the text before a bracket that does hold top-level declarations, and that bracket. */
  keep?: RegExp;
  /** Backticks quote text that can hold code. */
  templates?: boolean;
  /** The first words of a block that ends where its indentation does. */
  indented?: RegExp;
}

const SLASHES = [/\/\/.*/, /\/\*[\s\S]*?\*\//];
const DOUBLE = /"[^"\\\n]*(?:\\[\s\S][^"\\\n]*)*"/;
const SINGLE = /'[^'\\\n]*(?:\\[\s\S][^'\\\n]*)*'/;
const TRIPLE = /"""[^"\\]*(?:(?:\\[\s\S]|"(?!""))[^"\\]*)*"""/;
const TRIPLE_SINGLE = /'''[^'\\]*(?:(?:\\[\s\S]|'(?!''))[^'\\]*)*'''/;
/** One character, so that a Rust lifetime or a C++ digit separator is none. */
const CHARACTER = /'(?:[^'\\\n]|\\.[\w{}]*)'/;

/** A slash starts one only where a value can stand. */
const JS_REGEXP = /\/(?<=(?:[=(,:!&|?{;[]|=>|\breturn)\s*\/)(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*\])+\//;
/** Not after a word, where it is an apostrophe in JSX. */
const JS_SINGLE = /'(?<!\w')[^'\\\n]*(?:\\[\s\S][^'\\\n]*)*'/;
const JS_IMPORT = /^(?:import|export(?= (?:type )?[{*])) [\w$\s{},*]+ from ["'].*["'];?$/;
/** The grammar does not know these, and an error costs more than a whole file. */
const TS_VARIANCE = /\b(?:in |out ){1,2}(?<=[<,]\s*(?:in |out ){1,2})(?=[A-Z_])/;

const C_DIRECTIVE_REST = /(?:[^\\\n/]|\\\n?|\/\*[\s\S]*?\*\/|\/)*/.source;
const C_PARAMETERS =
  /\b[A-Za-z_](?<=\w\(.)(?<!(?:sizeof|type|typeof|alignas|noexcept|assert|spec)\(.)[\w\s,*&:<>[\].]*(?=\))/;

/** A macro that stands where a keyword could, as in `class MY_EXPORT Name`. */
const C_MARKER =
  /\b(?:[A-Z_]*_(?:API|EXPORT|EXTERN|INLINE|DECLS)\b(?=\s+[\w#/])|[A-Z_]+(?<=\bclass \w+)(?= (?!final\b)\w))/;

const script: Lexicon = {
  comments: SLASHES,
  literals: [DOUBLE, JS_SINGLE, JS_REGEXP],
  noise: [JS_IMPORT, TS_VARIANCE],
  hollow: '{([',
  keep: /\b(?:(?:const|let|var)\s*[{[]|(?:for|await|import|require)\s*\(|(?:global|(?:namespace|module)\s+\S+)\s*\{)$/,
  templates: true,
};

export const LEXICONS: Record<Exclude<Grammar, 'ruby'>, Lexicon> = {
  typescript: script,
  tsx: script,
  javascript: script,
  python: {
    comments: [/#.*/],
    literals: [TRIPLE, TRIPLE_SINGLE, DOUBLE, SINGLE],
    noise: [/^(?:import|from) [\w., ]+$/],
    hollow: '{([',
    keep: /(?:\n[ \t]*|^)[([]$/,
    indented: /\b(?:def|class) [^\s(:[]+/,
  },
  go: {
    comments: SLASHES,
    literals: [DOUBLE, CHARACTER, /`[^`]*`/],
    noise: [/^import \([^()]*^\)/],
    hollow: '{(',
    keep: /\b(?:import|const|var|type)\s*\($/,
  },
  rust: {
    comments: SLASHES,
    literals: [/r(?<hashes>#*)"(?<=\b[bc]?r#*")[\s\S]*?"\k<hashes>/, /"[^"\\]*(?:\\[\s\S][^"\\]*)*"/, CHARACTER],
    noise: [/^use [\w\s:{},*]+;/, /^#\[[^[\]\n]*\]$/],
    hollow: '{(',
    keep: /\b(?:(?:mod\s+\w+|extern(?:\s*"\w*")?)\s*\{|pub\()$/,
  },
  java: { comments: SLASHES, literals: [TRIPLE, DOUBLE, CHARACTER], noise: [/^import [\w .*]+;/], hollow: '{' },
  cpp: {
    comments: SLASHES,
    literals: [
      new RegExp(`#[ \\t]*define\\b${C_DIRECTIVE_REST}`),
      /R"(?<mark>\w*)\([\s\S]*?\)\k<mark>"/,
      DOUBLE,
      CHARACTER,
    ],
    noise: [new RegExp(`(?:(?<kept>#[ \\t]*define[ \\t]+\\w+)|#)${C_DIRECTIVE_REST}`), C_PARAMETERS, C_MARKER],
    hollow: '{',
    keep: /\b(?:namespace(?:\s+[\w:]+)*|extern\s*"C(?:\+\+)?")\s*\{$/,
  },
  'c-sharp': {
    comments: SLASHES,
    literals: [/(?<quotes>"{3,})[\s\S]*?\k<quotes>/, /@\$?"[^"]*(?:""[^"]*)*"/, DOUBLE, CHARACTER],
    noise: [/^using [\w .]+;/, /#.*/],
    hollow: '{',
    keep: /\bnamespace\s+[\w.@]+\s*\{$/,
  },
};
