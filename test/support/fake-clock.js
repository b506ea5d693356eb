/** A clock whose sleeps end at once, with the time moved on. */
export function fakeClock(random = () => 0.5) {
  let now = 1_000_000;
  return {
    now: () => now,
    random,
    async sleepUntil(epochMs) {
      now = Math.max(now, epochMs);
    },
  };
}
