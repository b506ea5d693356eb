import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parsePlan } from '../../../src/plan/parse.ts';
import { newWorld, runNight } from './simulated-night.js';

const nights = fc.record({
  dependencies: fc.array(fc.option(fc.nat()), { minLength: 1, maxLength: 8 }),
  workers: fc.integer({ min: 1, max: 4 }),
  attempts: fc.option(fc.integer({ min: 1, max: 6 })),
  draws: fc.noShrink(fc.infiniteStream(fc.noBias(fc.nat(9999)))),
});

const ticked = (text) => parsePlan(text).tasks.flatMap(({ id, state }) => (state === 'done' ? id : []));

test('under random faults no task is lost, landed twice or ticked unverified', async () => {
  const seen = new Set();
  const property = fc.asyncProperty(nights, async ({ dependencies, workers, attempts, draws }) => {
    const after = (on, index) => (on === null || index === 0 ? '' : `  - after: T${(on % index) + 1}\n`);
    const plan = dependencies.map((on, index) => `- [ ] T${index + 1} Task ${index}\n${after(on, index)}`).join('');
    const world = newWorld(plan, () => draws.next().value / 10_000);

    let ending;
    for (let night = 0; night < 60 && ending?.reason !== 'finished'; night++) {
      ending = await runNight(world, { workers, attempts });
      expect(ticked(world.plan).sort()).toEqual(world.landings.map(({ id }) => id).sort());
      if (/parked/.test(ending.message)) break;
    }

    const { tasks } = parsePlan(world.plan);
    expect(tasks.map(({ id }) => id)).toEqual(expect.arrayContaining(parsePlan(plan).tasks.map(({ id }) => id)));
    expect(ending.reason === 'finished').toBe(tasks.every(({ state }) => state === 'done'));
    world.landings.forEach(({ id, commit, before }, index) => {
      const landedSoFar = world.landings.slice(0, index + 1).map((landing) => landing.id);
      const tree = JSON.parse(commit);
      expect(world.passed).toContain(commit);
      expect(ticked(tree.plan).sort()).toEqual(landedSoFar.sort());
      expect(tree.work.filter((name) => name !== id)).toEqual(JSON.parse(before).work);
      expect(landedSoFar).toEqual(expect.arrayContaining(tasks.find((task) => task.id === id).after));
    });
    for (const { id } of tasks) {
      const rejected = world.events.filter(({ type, task }) => type === 'rejected' && task.id === id);
      const excused = world.events.filter(({ text }) => text?.endsWith(`not count against ${id}.`));
      expect(rejected.length - excused.length).toBeLessThanOrEqual(3);
    }
    for (const { type } of world.events) seen.add(type);
  });
  await fc.assert(property, { seed: 20_240, numRuns: Number(process.env.PROPERTY_RUNS ?? 150) });
  expect([...seen]).toEqual(
    expect.arrayContaining(['landed', 'rejected', 'parked', 'suspended', 'waiting', 'queued', 'exam-started']),
  );
});
