import { nearest } from '../../../formats/nearest.ts';
import type { Path } from './layer.ts';
import type { Collection, Hat } from './model.ts';
import { COORDINATOR, destinationOf, FAILURE_TOPICS, matches, mayEmit, TOPICS, topicsOf } from './topics.ts';

const HAT_ID = /^[\p{L}\p{N}_][\p{L}\p{N}_.-]{0,63}$/u;

export interface Problem {
  path: Path;
  text: string;
}

/** Problems that make a run impossible, or its routing ambiguous. */
export function errorsIn({ hats, startingHat, backend }: Collection): Problem[] {
  const errors = hats.flatMap((hat) => errorsInHat(hat, hats));
  if (startingHat !== null && !hats.some(({ id }) => id === startingHat))
    errors.push({ path: ['event_loop', 'starting_hat'], text: `there is no hat "${startingHat}" to start with.` });
  if (backend.name === 'custom' && !backend.command)
    errors.push({ path: ['cli', 'backend'], text: 'a custom backend needs cli.command.' });
  return errors;
}

/** Settings that will run, but probably not as intended. */
export function warningsIn(collection: Collection): Problem[] {
  const { hats, start, startingHat, required } = collection;
  if (hats.length === 0) return [];
  const warnings = hats.flatMap((hat) => warningsInHat(hat, collection));
  if (startingHat === null && start !== TOPICS.start && destinationOf(collection, start) === 'coordinator') {
    const text = `no hat takes the starting event ${start}, so the coordinator starts.${hint(start, hats)}`;
    warnings.push({ path: ['event_loop', 'starting_event'], text });
  }
  for (const [index, topic] of required.entries()) {
    if (topic === start || hats.some((hat) => mayEmit(hat, topic))) continue;
    warnings.push({ path: ['event_loop', 'required_events', index], text: `no hat publishes the required ${topic}.` });
  }
  return warnings;
}

function errorsInHat(hat: Hat, hats: readonly Hat[]): Problem[] {
  const at = (...path: Path) => ['hats', hat.id, ...path];
  const errors = hat.triggers.flatMap((trigger, index) => {
    const path = at('triggers', index);
    const first = hats.find(({ triggers }) => triggers.includes(trigger)) ?? hat;
    if (trigger === TOPICS.resume) return { path, text: `${trigger} is vralphy's own, and cannot be a trigger.` };
    return first === hat ? [] : { path, text: `${first.id} and ${hat.id} both trigger on ${trigger}; only one may.` };
  });
  if (!HAT_ID.test(hat.id))
    errors.push({ path: at(), text: `the id "${hat.id}" may have only letters, digits, _, - and dots, 64 at most.` });
  if (hat.id === COORDINATOR) errors.push({ path: at(), text: `the id "${hat.id}" is the coordinator's.` });
  if (hat.aggregate && hat.concurrency > 1)
    errors.push({ path: at('aggregate'), text: `${hat.id} cannot both aggregate and run side by side.` });
  return errors;
}

function warningsInHat(hat: Hat, collection: Collection): Problem[] {
  const { hats, start, startingHat, completion } = collection;
  const warnings: Problem[] = [];
  const warn = (key: string, text: string) => warnings.push({ path: ['hats', hat.id, key], text });
  const own = [...Object.values(TOPICS), ...FAILURE_TOPICS.values(), ...hats.map(({ id }) => `${id}.exhausted`)];
  const sent = [start, ...own, ...hats.flatMap(topicsOf)];
  const isReached = hat.triggers.some((trigger) =>
    sent.some((topic) => matches(trigger, topic) || matches(topic, trigger)),
  );
  if (!hat.description) warn('description', `${hat.id} has no description, which the other hats would be shown.`);
  if (hat.triggers.length === 0 && hat.id !== startingHat)
    warn('triggers', `${hat.id} has no triggers, so it never runs.`);
  else if (!isReached && hat.id !== startingHat && start !== TOPICS.start)
    warn('triggers', `no hat publishes a trigger of ${hat.id}, so only the coordinator can start it.`);
  if (hat.defaultTopic === completion)
    warn('default_publishes', `silence cannot complete a run, so ${hat.id} must emit ${completion} itself.`);
  for (const topic of hat.publishes) {
    const typo = destinationOf(collection, topic) === 'coordinator' && hint(topic, hats);
    if (typo) warn('publishes', `no hat takes ${topic}, so it goes to the coordinator.${typo}`);
  }
  return warnings;
}

function hint(topic: string, hats: readonly Hat[]): string {
  const known = hats.flatMap(({ triggers }) => triggers);
  const meant = nearest(topic, known);
  return meant ? ` It may be a typo for ${meant}.` : '';
}
