import { styleText } from 'node:util';
import { visible } from '../../goal/text.ts';
import { mode, OWN_ESCAPE } from '../mode.ts';
import { isOnTerminal, writeOut } from './stdout.ts';

type Style = Parameters<typeof styleText>[0];

/** Colour is used only where both streams are terminals, so that it never lands in a file. */
export function paint(style: Style, text: string): string {
  const hasColour = text !== '' && isOnTerminal() && process.stderr.isTTY && process.stdout.hasColors();
  return hasColour
    ? styleText(style, '\0')
        .replaceAll('\x1b', OWN_ESCAPE)
        .replace('\0', () => text)
    : text;
}

/** All that is shown passes through here, so a view that forgets to clean outside text does no harm. JSON keeps its value. */
export function harmless(text: string): string {
  return visible(text.replaceAll('\r\n', '\n')).replaceAll(OWN_ESCAPE, '\x1b');
}

export function canRedraw(): boolean {
  return process.stderr.isTTY && process.env.TERM !== 'dumb';
}

export function say(text: string): void {
  if (process.stderr.listenerCount('error') === 0) process.stderr.on('error', () => {});
  if (text) process.stderr.write(`${harmless(text)}\n`);
}

export function print(text: string): void {
  printExactly(harmless(text));
}

/** For a patch, whose every byte counts. The caller answers for what is in it. */
export function printExactly(text: string): void {
  if (text) writeOut(`${text}\n`);
}

export function result<Data>(data: Data, render: (data: Data) => string): void {
  print(mode.json ? JSON.stringify(data) : render(data));
}

/** Joins the lines that are there. */
export function lines(...parts: (string | false | null | undefined)[]): string {
  return parts.filter((part) => typeof part === 'string').join('\n');
}

export function indent(text: string, spaces = 2): string {
  return text.replace(/(?<=^|\n)(?=[^\n])/g, ' '.repeat(spaces));
}

/** For a log that several goals share. */
export function under(name: string, text: string): string {
  return text.replace(/^(?=.)/gm, () => `${name}  `);
}

const LABEL_WIDTH = 13;

/** A labelled part of something that a person must judge, so nothing in it is hidden. */
export function field(label: string, text: string): string {
  return paint('bold', label.padEnd(LABEL_WIDTH)) + indent(visible(text), LABEL_WIDTH).slice(LABEL_WIDTH);
}
