import type { AcceptedFailures } from '../../checks/accepted-failures.ts';
import { LAYOUT } from '../../formats/layout.ts';
import type { Checkout } from '../../workspace/checkout.ts';
import type { Site } from '../../workspace/site.ts';
import type { Records } from './ports.ts';

export function recordsOn(
  branch: Pick<Checkout, 'commitRecord'>,
  { run, places, userFiles }: Site,
  accepted: AcceptedFailures,
): Records {
  return {
    commitPlan: (subject) => branch.commitRecord(places.plan, subject),
    async commitAcceptedFailures() {
      if (!accepted.save()) return;
      const path = places.prefix + LAYOUT.acceptedFailures;
      userFiles.trust(path);
      await branch.commitRecord(path, 'chore: update the accepted failures');
      run.record({ type: 'accepted-failures', names: accepted.names });
    },
    async commitLessons() {
      if (run.lessons.file())
        await branch.commitRecord(places.prefix + LAYOUT.memories, 'chore: keep what the agents learned');
    },
  };
}
