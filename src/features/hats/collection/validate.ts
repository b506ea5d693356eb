import { nearest } from '../../../formats/nearest.ts';
import { COORDINATOR, destinationOf, mayEmit, topicsOf } from './flow.ts';
import type { Path } from './layer.ts';
import type { Collection, Hat } from './model.ts';
import { matches, REFUSALS, TOPICS } from './topics.ts';

const HAT_ID = /^[\p{L}\p{N}_][\p{L}\p{N}_.-]{0,63}$/u;

export interface Remark {
  path: Path;
  text: string;
}

/** What makes a run impossible, or its routing ambiguous. */
export function faultsOf({ hats, startingHat, backend }: Collection): Remark[] {
  const faults = hats.flatMap((hat) => faultsOfHat(hat, hats));
  if (startingHat !== null && !hats.some(({ id }) => id === startingHat))
    faults.push({ path: ['event_loop', 'starting_hat'], text: `there is no hat "${startingHat}" to start with.` });
  if (backend.name === 'custom' && !backend.command)
    faults.push({ path: ['cli', 'backend'], text: 'a custom backend needs cli.command.' });
  return faults;
}

/** What will run, but probably not as its author meant. */
export function weaknessesOf(collection: Collection): Remark[] {
  const { hats, start, startingHat, required } = collection;
  if (hats.length === 0) return [];
  const remarks = hats.flatMap((hat) => weaknessesOfHat(hat, collection));
  if (startingHat === null && start !== TOPICS.start && destinationOf(collection, start) === 'coordinator') {
    const text = `no hat takes the starting event ${start}, so the coordinator starts.${hint(start, hats)}`;
    remarks.push({ path: ['event_loop', 'starting_event'], text });
  }
  for (const [index, topic] of required.entries()) {
    if (topic === start || hats.some((hat) => mayEmit(hat, topic))) continue;
    remarks.push({ path: ['event_loop', 'required_events', index], text: `no hat publishes the required ${topic}.` });
  }
  return remarks;
}

function faultsOfHat(hat: Hat, hats: readonly Hat[]): Remark[] {
  const at = (...path: Path) => ['hats', hat.id, ...path];
  const faults = hat.triggers.flatMap((trigger, index) => {
    const path = at('triggers', index);
    const first = hats.find(({ triggers }) => triggers.includes(trigger)) ?? hat;
    if (trigger === TOPICS.resume) return { path, text: `${trigger} is vralphy's own, and cannot be a trigger.` };
    return first === hat ? [] : { path, text: `${first.id} and ${hat.id} both trigger on ${trigger}; only one may.` };
  });
  if (!HAT_ID.test(hat.id))
    faults.push({ path: at(), text: `the id "${hat.id}" may have only letters, digits, _, - and dots, 64 at most.` });
  if (hat.id === COORDINATOR) faults.push({ path: at(), text: `the id "${hat.id}" is the coordinator's.` });
  if (hat.aggregate && hat.concurrency > 1)
    faults.push({ path: at('aggregate'), text: `${hat.id} cannot both aggregate and run side by side.` });
  return faults;
}

function weaknessesOfHat(hat: Hat, collection: Collection): Remark[] {
  const { hats, start, startingHat, completion } = collection;
  const remarks: Remark[] = [];
  const remark = (key: string, text: string) => remarks.push({ path: ['hats', hat.id, key], text });
  const own = [...Object.values(TOPICS), ...REFUSALS.values(), ...hats.map(({ id }) => `${id}.exhausted`)];
  const sent = [start, ...own, ...hats.flatMap(topicsOf)];
  const isReached = hat.triggers.some((trigger) =>
    sent.some((topic) => matches(trigger, topic) || matches(topic, trigger)),
  );
  if (!hat.description) remark('description', `${hat.id} has no description, which the other hats would be shown.`);
  if (hat.triggers.length === 0 && hat.id !== startingHat)
    remark('triggers', `${hat.id} has no triggers, so it never runs.`);
  else if (!isReached && hat.id !== startingHat && start !== TOPICS.start)
    remark('triggers', `no hat publishes a trigger of ${hat.id}, so only the coordinator can start it.`);
  if (hat.defaultTopic === completion)
    remark('default_publishes', `silence cannot complete a run, so ${hat.id} must emit ${completion} itself.`);
  for (const topic of hat.publishes) {
    const slip = destinationOf(collection, topic) === 'coordinator' && hint(topic, hats);
    if (slip) remark('publishes', `no hat takes ${topic}, so it goes to the coordinator.${slip}`);
  }
  return remarks;
}

function hint(topic: string, hats: readonly Hat[]): string {
  const known = hats.flatMap(({ triggers }) => triggers);
  const meant = nearest(topic, known);
  return meant ? ` It may be a slip for ${meant}.` : '';
}
