import type { VNode } from 'preact';
import { formatDuration } from '../../../goal/units.ts';
import type { Column } from '../../../goal/views/timeline.ts';

const COMPACT = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });

interface Row {
  name: string;
  /** Null is unknown, and undefined does not apply to that column. */
  amounts: (number | null | undefined)[];
  format(amount: number): string;
}

/** BarRow under the grid's columns: how far off each iteration was, and what it cost. */
export function Bars({ columns }: { columns: Column[] }): VNode {
  const cells = columns.flatMap(({ cells }) => cells);
  const tested = new Set(cells.flatMap(({ criterion, tests }) => (tests ? criterion : [])));
  const measured = new Set(cells.flatMap(({ criterion, number }) => (number ? criterion : [])));
  const row = (
    name: string,
    of: (column: Column) => Row['amounts'][number],
    format: Row['format'] = COMPACT.format,
  ): Row[] => {
    const amounts = columns.map(of);
    return amounts.filter((amount) => typeof amount === 'number').length > 1 && amounts.some(Boolean)
      ? [{ name, amounts, format }]
      : [];
  };
  const costs = [
    ...row(
      'Cost',
      ({ cost }) => cost?.spend.microUsd,
      (micro) => `$${(micro / 1e6).toFixed(2)}`,
    ),
    ...row('Tokens', ({ cost }) => cost?.spend.tokens),
    ...row(
      'Time',
      ({ cost }) => cost?.ms,
      (ms) => formatDuration(Math.round(ms / 100) * 100).split(' ')[0] ?? '',
    ),
  ];
  const rows = [
    ...row('Failing tests', (column) => failingTests(column, tested)),
    ...[...measured].flatMap((id) =>
      row(id, ({ cells }) => cells.find(({ criterion }) => criterion === id)?.number?.value),
    ),
    ...costs.slice(0, 1),
  ];
  return (
    <tbody class="series">
      {rows.map((each) => (
        <BarRow key={each.name} {...each} />
      ))}
    </tbody>
  );
}

function BarRow({ name, amounts, format }: Row): VNode {
  const most = Math.max(...amounts.map((amount) => Math.abs(amount ?? 0))) || 1;
  return (
    <tr>
      <th scope="row">{name}</th>
      {amounts.map((amount, at) => (
        <td key={at}>
          {typeof amount === 'number' && (
            <span class="amount" style={{ height: `${1 + Math.abs(amount / most) * 25}px` }} />
          )}
          {amount === null ? <span title="Unknown">?</span> : amount !== undefined && format(amount)}
        </td>
      ))}
    </tr>
  );
}

// Criteria often share a command, so a sum would count a test twice.
function failingTests({ cells }: Column, tested: ReadonlySet<string>): number | null | undefined {
  const relevant = cells.filter(({ criterion }) => tested.has(criterion));
  const counts = relevant.flatMap(({ tests }) => tests?.failing ?? []);
  if (counts.length > 0) return Math.max(...counts);
  if (relevant.length === 0) return undefined;
  return relevant.every(({ verdict }) => verdict === 'met') ? 0 : null;
}
