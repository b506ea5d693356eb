import { useEffect, useState } from 'preact/hooks';
import { queryOf } from './api.ts';

/** What is on screen, as the address's fragment has it. With no `run`, the page follows the newest. */
export type Route = Partial<Record<'view' | 'run' | 'task' | 'attempt', string>>;

function current(): Route {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

/** A link to the current view and run, with these changes. It closes the task's panel unless they name a task. */
export function linkTo(changes: Route): string {
  const { view, run } = current();
  return `#${queryOf({ view, run, ...changes })}`;
}

export function useRoute(): Route {
  const [route, setRoute] = useState(current);
  useEffect(() => addEventListener('hashchange', () => setRoute(current())), []);
  return route;
}
