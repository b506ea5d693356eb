import { describe, expect, test } from 'vitest';
import { readCollection } from '../../../src/features/hats/collection/collection.ts';
import { mermaidGraph, textGraph } from '../../../src/features/hats/collection/graph.ts';
import { fileLayer, overrideLayer, stacked } from '../../../src/features/hats/collection/layer.ts';
import { hatFor, matches } from '../../../src/features/hats/collection/topics.ts';
import { readEvents, taggedEvents } from '../../../src/features/hats/events.ts';

const PAIR = `event_loop:
  starting_event: work.start
hats:
  maker:
    description: Makes it
    triggers: [work.start]
    publishes: [work.done]
  end:
    name: The "judge"
    description: Judges it
    triggers:
      - work.done
    publishes: [LOOP_COMPLETE, work.odd]
`;
const read = (text, ...more) => readCollection(stacked([fileLayer(text, 'h.yml'), ...more]));

test('a file reads the same however it was saved', () => {
  const saved = `\uFEFF${PAIR.replace('[work.start]', 'work.start').replaceAll('\n', '\r\n')}    instructions:\r\n`;
  expect(read(saved)).toEqual(read(PAIR));
  expect(read(PAIR)).toMatchObject({ warnings: [], collection: { completion: 'LOOP_COMPLETE', maxTurns: 100 } });
});

test('anchors and merge keys share parts of hats', () => {
  const text = `${PAIR.replace('  maker:', '  maker: &maker\n    extra_instructions: [Be brief]')}  third:
    <<: *maker
    triggers: [work.odd]
    instructions: Look`;
  expect(read(text).collection.hats[2]).toMatchObject({ id: 'third', instructions: 'Look\n\nBe brief' });
});

test.each([
  [
    'a shared trigger',
    PAIR.replace('- work.done', '- work.start'),
    'h.yml:12: maker and end both trigger on work.start',
  ],
  ['a reserved trigger', PAIR.replace('[work.start]', '[task.resume]'), 'h.yml:6: task.resume'],
  ['part of a word as a pattern', PAIR.replace('- work.done', '- work.do*'), 'h.yml:12: hats.end.triggers must be'],
  ['misspelt triggers', PAIR.replace('triggers: [', 'trigger: ['), 'h.yml:6: maker has no triggers; "trigger"'],
  ['no concurrency', `${PAIR}    concurrency: 0`, 'h.yml:14: hats.end.concurrency must be a whole number from 1 to 64'],
  ['a concurrent aggregate', `${PAIR}    concurrency: 2\n    aggregate: {}`, 'h.yml:15: end cannot both'],
  ['a repeated id', `${PAIR}  maker: {}`, 'h.yml:14: not valid YAML'],
  ['a tab', PAIR.replace('  maker', '\tmaker'), 'h.yml:4: not valid YAML'],
  ['an unknown alias', `${PAIR}    instructions: *shared`, 'h.yml:14: not valid YAML'],
  ['hats in a list', 'name: x\nhats:\n  - a', 'h.yml:2: hats must be a map'],
  ['an id with a slash', 'hats:\n  a/b:\n    name: x', 'h.yml:2: the id "a/b"'],
  ['prose', 'Just words', 'h.yml:1: this file has no settings'],
  ['a custom backend with no command', 'cli:\n  backend: custom', 'h.yml:2: a custom backend needs'],
])('%s is refused with its line', (_, text, message) => {
  expect(() => read(text)).toThrow(message);
});

test('each setting that has no effect is named', () => {
  const { warnings } = read(
    `${PAIR}    max_activation: 2\nhooks:\n  enabled: true\n`,
    overrideLayer('core.colour=red'),
  );
  expect(warnings).toEqual([
    'h.yml:14: hats.end.max_activation is ignored: it may be a typo for max_activations.',
    expect.stringContaining('h.yml:15: hooks is ignored: move them'),
    expect.stringContaining('-c core.colour=red: core.colour is ignored'),
  ]);
});

test('maps merge, lists replace, and a fault is blamed on the layer that has it', () => {
  const over = fileLayer('hats:\n  maker:\n    publishes: [work.odd]', 'over.yml');
  const overrides = ['event_loop.max_iterations=7', 'event_loop.checked_events=[]', 'event_loop.prompt=a=b: c'];
  const { collection } = read(PAIR, over, ...overrides.map(overrideLayer));
  expect(collection).toMatchObject({ start: 'work.start', maxTurns: 7, checked: [], prompt: 'a=b: c' });
  expect(collection.hats[0]).toMatchObject({ triggers: ['work.start'], publishes: ['work.odd'] });
  expect(() => read(PAIR, overrideLayer('event_loop.max_iterations=many'))).toThrow(
    '-c event_loop.max_iterations=many: event_loop.max_iterations must be a whole number',
  );
});

describe('routing', () => {
  test('a star is one part, or everything when alone', () => {
    expect(['a.b', 'a.b.c', 'a', 'x.b'].filter((topic) => matches('a.*', topic))).toEqual(['a.b']);
    expect(matches('*', 'a.b.c')).toBe(true);
  });

  test('the closest trigger wins', () => {
    const hats = ['*', '*.*', 'a.*', 'a.b'].map((trigger) => ({ triggers: [trigger] }));
    expect(['a.b', 'a.c', 'x.y', 'x'].map((topic) => hats.indexOf(hatFor(hats, topic)))).toEqual([3, 2, 1, 0]);
  });

  test('graphs show where each topic leads', () => {
    const { collection } = read(PAIR);
    expect(textGraph(collection)).toMatch(/^ +-- work\.odd -+> \(coordinator\)$/m);
    expect(mermaidGraph(collection)).toContain('n2["The #34;judge#34;"]');
    expect(mermaidGraph(collection)).toContain('n1 -->|"work.done"| n2');
  });
});

test('events are read from lines of JSON, or from tags', () => {
  expect(readEvents('{"topic":"a","payload":{"n":1}}\r\nnull\n{"topic":"b"}\n{"top')).toEqual({
    events: [
      { topic: 'a', payload: '{"n":1}' },
      { topic: 'b', payload: '' },
    ],
    malformed: 2,
  });
  expect(taggedEvents('Not <event topic="x">this</event>\n<event topic="a.b">\nDone\n</event>')).toEqual([
    { topic: 'a.b', payload: 'Done' },
  ]);
});
