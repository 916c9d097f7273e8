import { graphlib, layout } from '@dagrejs/dagre';
import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Tone } from './marks.tsx';
import { Scroller } from './notices.tsx';

const [WIDTH, HEIGHT] = [200, 48];

export interface GraphNode {
  id: string;
  title: string;
  caption: string;
  tone: Tone;
}

interface Props {
  label: string;
  nodes: GraphNode[];
  edges: { from: string; to: string }[];
  chosen?: string;
  onChoose?(id: string): void;
}

type Point = { x: number; y: number };

/** Boxes in layers from left to right. They are HTML over drawn lines, so text wraps and the keyboard reaches them. */
export function Graph({ label, nodes, edges, chosen, onChoose }: Props): VNode {
  const shape = JSON.stringify([nodes.map(({ id }) => id), edges.map(({ from, to }) => [from, to])]);
  const { width, height, places, lines } = useMemo(() => arrange(nodes, edges), [shape]);
  const Box = onChoose ? 'button' : 'div';
  return (
    <Scroller label={label} kind="graph">
      <div style={{ width: `${width}px`, height: `${height}px` }}>
        <svg width={width} height={height} aria-hidden="true">
          {lines.map(({ ends, path }) => (
            <path key={path} d={path} class={chosen && ends.includes(chosen) ? 'edge near' : 'edge'} />
          ))}
        </svg>
        {nodes.map(({ id, title, caption, tone }, at) => (
          <Box
            key={id}
            class={`node ${tone}`}
            title={title}
            style={{
              left: `${places[at]?.x}px`,
              top: `${places[at]?.y}px`,
              width: `${WIDTH}px`,
              height: `${HEIGHT}px`,
            }}
            aria-pressed={onChoose && id === chosen}
            onClick={(): void => onChoose?.(id)}
          >
            <strong>{title}</strong> <span>{caption}</span>
          </Box>
        ))}
      </div>
    </Scroller>
  );
}

interface Arrangement {
  width: number;
  height: number;
  places: Point[];
  lines: { ends: string[]; path: string }[];
}

function arrange(nodes: GraphNode[], edges: Props['edges']): Arrangement {
  const graph = new graphlib.Graph().setGraph({
    rankdir: 'LR',
    nodesep: 12,
    edgesep: 6,
    ranksep: 64,
    marginx: 4,
    marginy: 4,
  });
  // The library keeps nodes in plain objects, so it is given numbers rather than outside text.
  const keys = new Map(nodes.map(({ id }, at) => [id, String(at)]));
  for (const key of keys.values()) graph.setNode(key, { width: WIDTH, height: HEIGHT });
  for (const { from, to } of edges) {
    const [start, end] = [keys.get(from), keys.get(to)];
    if (start && end && start !== end) graph.setEdge(start, end, { ends: [from, to] });
  }
  layout(graph);
  const { width = 0, height = 0 } = graph.graph();
  // The layout puts the first of a layer at the bottom.
  const flipped = ({ x, y }: Point): Point => ({ x, y: height - y });
  const centre = (key = ''): Point => flipped(graph.node(key));
  return {
    width,
    height,
    places: nodes.map(({ id }) => centre(keys.get(id))).map(({ x, y }) => ({ x: x - WIDTH / 2, y: y - HEIGHT / 2 })),
    lines: graph.edges().map((edge) => {
      const { ends, points } = graph.edge(edge);
      const [start, end] = [centre(edge.v), centre(edge.w)];
      const side = (Math.sign(end.x - start.x) * WIDTH) / 2;
      const between: Point[] = points.length > 3 ? points.slice(1, -1).map(flipped) : [];
      return { ends, path: curve([{ ...start, x: start.x + side }, ...between, { ...end, x: end.x - side }]) };
    }),
  };
}

function curve(points: Point[]): string {
  return points
    .map(({ x, y }, at) => {
      const from = points[at - 1];
      return from ? `C${(from.x + x) / 2} ${from.y} ${(from.x + x) / 2} ${y} ${x} ${y}` : `M${x} ${y}`;
    })
    .join('');
}
