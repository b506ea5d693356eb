import { oneLine } from '../../../formats/text.ts';
import type { Collection } from './model.ts';
import { type Destination, destinationOf, firstHat, topicsOf } from './topics.ts';

interface Edge {
  /** A hat's id, or a word in parentheses for what is not a hat. */
  from: string;
  topic: string;
  to: string;
}

export function edgesOf(collection: Collection): Edge[] {
  const first = { from: '(start)', topic: collection.start, to: nameOf(firstHat(collection) ?? 'coordinator') };
  const edges = collection.hats.flatMap((hat) =>
    topicsOf(hat).map((topic) => ({ from: hat.id, topic, to: nameOf(destinationOf(collection, topic)) })),
  );
  const all = [first, ...edges];
  const last = { from: nameOf('coordinator'), topic: collection.completion, to: nameOf('complete') };
  return all.some(({ to }) => to === last.from) ? [...all, last] : all;
}

export function textGraph(collection: Collection): string {
  const edges = edgesOf(collection);
  const widthOf = (key: keyof Edge) => Math.max(...edges.map((edge) => edge[key].length));
  const [fromWidth, topicWidth] = [widthOf('from'), widthOf('topic')];
  return edges
    .map(({ from, topic, to }, index) => {
      const source = edges[index - 1]?.from === from ? '' : from;
      const width = collection.hats.find(({ id }) => id === to)?.concurrency ?? 1;
      const wave = width > 1 ? ` (up to ${width} at once)` : '';
      return `${source.padEnd(fromWidth)} -- ${`${topic} `.padEnd(topicWidth + 2, '-')}-> ${to}${wave}`;
    })
    .join('\n');
}

export function mermaidGraph(collection: Collection): string {
  const edges = edgesOf(collection);
  // Nodes are numbered, since an id such as `end` is a keyword there.
  const nodes = [...new Set([...edges.flatMap(({ from, to }) => [from, to]), ...collection.hats.map(({ id }) => id)])];
  const quoted = (text: string) => `"${oneLine(text).replace(/["#<>&`]/g, (mark) => `#${mark.charCodeAt(0)};`)}"`;
  const shapes = nodes.map((node, index) => {
    const hat = collection.hats.find(({ id }) => id === node);
    if (!hat) return `n${index}([${quoted(node.slice(1, -1))}])`;
    return `n${index}[${quoted(hat.concurrency > 1 ? `${hat.name} x${hat.concurrency}` : hat.name)}]`;
  });
  const arrows = edges.map(
    ({ from, topic, to }) => `n${nodes.indexOf(from)} -->|${quoted(topic)}| n${nodes.indexOf(to)}`,
  );
  return ['flowchart LR', ...shapes, ...arrows].join('\n  ');
}

function nameOf(destination: Destination): string {
  return typeof destination === 'string' ? `(${destination})` : destination.id;
}
