import { type Match, matchesOf, type Rule, withoutOverlaps } from './rules.ts';

/** A number whose shape is its own, and that is not part of a longer one such as a UUID or a version. */
function shaped(kind: string, pattern: RegExp, holds?: Rule['holds']): Rule {
  return { kind, pattern: new RegExp(`(?<!\\w|\\w[-./])(?:${pattern.source})(?!\\w|[-./]\\d)`, 'g'), holds };
}

function weightedSum(value: string, weightAt: (index: number) => number): number {
  return [...value].reduce((sum, digit, index) => sum + Number(digit) * weightAt(index), 0);
}

function isCpf(value: string): boolean {
  const digits = value.replace(/\D/g, '');
  const checkDigit = (length: number): number =>
    ((weightedSum(digits.slice(0, length), (at) => length + 1 - at) * 10) % 11) % 10;
  return digits.endsWith(`${checkDigit(9)}${checkDigit(10)}`);
}

function isResidentId(value: string): boolean {
  return '10X98765432'[weightedSum(value.slice(0, 17), (at) => 2 ** (17 - at) % 11) % 11] === value[17];
}

function isDni(value: string): boolean {
  const number = Number(value.replace(/^[XYZ]/, (letter) => String('XYZ'.indexOf(letter))).replace(/\D/g, ''));
  return value.endsWith('TRWAGMYFPDXBNJZSQVHLCKE'.charAt(number % 23));
}

const LABELS =
  "ssn|social (?:security|insurance)|national (?:id|identity|insurance)|passport|driver'?s? licen[cs]e|driving licen[cs]e|itin|taxpayer id|aadhaa?r|bsn|pesel|personnummer|steuer-?id|cpf|dni|nino|curp";

const RULES: Rule[] = [
  shaped('US Social Security number', /(?!000|666|9)\d{3}-(?!00)\d\d-(?!0000)\d{4}/),
  shaped(
    'UK National Insurance number',
    /(?!BG|GB|KN|NK|NT|TN|ZZ)[A-CEGHJ-PR-TW-Z][A-CEGHJ-NPR-TW-Z] ?\d\d ?\d\d ?\d\d ?[A-D]/,
  ),
  shaped('Brazilian CPF', /\d{3}\.\d{3}\.\d{3}-\d\d/, isCpf),
  shaped('Chinese resident ID', /[1-8]\d{5}(?:19|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d{4}[\dX]/, isResidentId),
  shaped('Spanish DNI', /[\dXYZ]\d{7}-?[A-Z]/, isDni),
  shaped('Italian fiscal code', /[A-Z]{6}\d\d[A-EHLMPR-T][0-7]\d[A-Z]\d{3}[A-Z]/),
  // Most numbers are bare digits, and only the words before them tell what they are.
  {
    kind: 'government ID number',
    pattern: new RegExp(
      `\\b(?:${LABELS})(?:[ _-](?:number|no|nr|card|is)\\b){0,3}[\\s.:=#"']{1,5}(?<value>[A-Z]{0,5}\\d(?:[A-Z]?[ .-]?\\d|[A-Z]){5,20})`,
      'dgi',
    ),
    holds: (value) =>
      value.replace(/\D/g, '').length >= 6 && !/^(?:19|20)\d\d-(?:\d\d-\d\d|(?:19|20)\d\d)$/.test(value),
  },
];

export function findIdNumbers(text: string): Match[] {
  return withoutOverlaps(matchesOf(text, RULES));
}
