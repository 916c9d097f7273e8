import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Cell, Column } from '../../../goal/views/timeline.ts';
import { Icon } from '../parts/icon.tsx';
import { Badge, type Look, verdictLook } from '../parts/marks.tsx';
import { Scroller } from '../parts/notices.tsx';
import { Bars } from './bars.tsx';

const FEWEST_COLUMNS = 9;
const SHIFTS = { fixed: ['good', 'up', 'Went green'], regressed: ['bad', 'down', 'Regressed'] } as const;

interface Props {
  criteria: string[];
  columns: Column[];
  chosen: Column | null;
  onChoose(column: Column): void;
  onOpen(cell: Cell): void;
}

export function Grid({ criteria, columns, chosen, onChoose, onOpen }: Props): VNode {
  const table = useRef<HTMLTableElement>(null);
  useLayoutEffect(
    () => void table.current?.parentElement?.scrollTo(table.current.offsetWidth, 0),
    [columns.at(-1)?.seq],
  );
  const cells = columns.flatMap(({ cells }) => cells);
  const ids = new Set([...criteria, ...cells.map(({ criterion }) => criterion)]);
  const looks = new Map(cells.map(lookOf).map((look) => [look[2], look]));
  return (
    <>
      <Scroller label="Criteria by iteration">
        <table class="grid" ref={table}>
          <thead>
            <tr>
              <th scope="col">Iteration</th>
              {columns.map((column) => (
                <th key={column.seq} scope="col">
                  {column.turn ? (
                    <button
                      type="button"
                      aria-label={`Iteration ${column.iteration}`}
                      aria-pressed={column.seq === chosen?.seq}
                      onClick={(): void => onChoose(column)}
                    >
                      {column.iteration}
                    </button>
                  ) : (
                    labelOf(column)
                  )}
                </th>
              ))}
              {Array.from({ length: FEWEST_COLUMNS - columns.length }, (_, at) => (
                <td key={at} />
              ))}
            </tr>
          </thead>
          <tbody>
            {[...ids].map((id) => (
              <tr key={id}>
                <th scope="row" title={id}>
                  {id}
                </th>
                {columns.map((column) => (
                  <Square
                    key={column.seq}
                    column={column}
                    cell={column.cells.find(({ criterion }) => criterion === id)}
                    onOpen={onOpen}
                  />
                ))}
              </tr>
            ))}
          </tbody>
          <Bars columns={columns} />
        </table>
      </Scroller>
      <p class="line legend small">
        {[...looks].map(([words, look]) => (
          <Badge key={words} kind="tag" look={look} />
        ))}
        <span class="end quiet">A verdict opens its evidence, a number its diff.</span>
      </p>
    </>
  );
}

function Square({ column, cell, onOpen }: { column: Column; cell?: Cell; onOpen(cell: Cell): void }): VNode {
  if (!cell)
    return (
      <td>
        <span class="square none" role="img" aria-label="Not checked" />
      </td>
    );
  const [tone, icon, words] = lookOf(cell);
  const label = `${cell.criterion}, ${column.kind === 'turn' ? 'iteration ' : ''}${labelOf(column)}: ${words}`;
  return (
    <td>
      <button
        type="button"
        class={`square ${tone} ${cell.shift ? 'shift' : ''}`}
        aria-label={label}
        title={`${words}: ${cell.summary}`}
        onClick={(): void => onOpen(cell)}
      >
        <Icon name={icon} />
      </button>
    </td>
  );
}

function lookOf(cell: Cell): Look {
  return cell.shift && !cell.masked ? SHIFTS[cell.shift] : verdictLook(cell);
}

function labelOf({ kind, iteration }: Column): string {
  return { turn: String(iteration), signed: 'signed', recheck: 'again' }[kind];
}
