import { seeded } from './rig.js';

/** The length in milliseconds of a run with no overhead, in which the heads of long chains go first. */
export function simulate(tasks, workers, checkSeconds = 0) {
  const chain = new Map();
  for (const task of tasks.toReversed()) {
    chain.set(
      task.id,
      1 + Math.max(0, ...tasks.filter(({ after }) => after.includes(task.id)).map(({ id }) => chain.get(id))),
    );
  }
  const waiting = tasks.toSorted((a, b) => chain.get(b.id) - chain.get(a.id));
  const running = [];
  const done = new Set();
  let now = 0;
  while (done.size < tasks.length) {
    for (const task of waiting
      .filter(({ after }) => after.every((id) => done.has(id)))
      .slice(0, workers - running.length)) {
      waiting.splice(waiting.indexOf(task), 1);
      running.push({ id: task.id, endsAt: now + task.seconds + checkSeconds });
    }
    const next = running.sort((a, b) => a.endsAt - b.endsAt).shift();
    now = next.endsAt;
    done.add(next.id);
  }
  return now * 1000;
}

/** Tasks like those of `backlog.json`: most take a second or two, a few much longer, and half wait for others. */
export function randomBacklog(count, seed) {
  const random = seeded(seed);
  return Array.from({ length: count }, (_, index) => {
    const earlier = () => Math.max(1, index - Math.floor(random() * 10));
    const after = index === 0 ? [] : [...new Set([0.5, 0.15].filter((odds) => random() < odds).map(earlier))];
    return { id: index + 1, seconds: Number((0.4 * 20 ** (random() ** 1.3)).toFixed(1)), after };
  });
}
