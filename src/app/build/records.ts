import { LAYOUT } from '../../documents/layout.ts';
import type { AcceptedFailures } from '../../gates/accepted-failures.ts';
import type { Checkout } from '../../git/checkout.ts';
import type { Records } from '../../workflows/build/ports.ts';
import type { Site } from '../run/site.ts';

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
