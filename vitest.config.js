import { defineConfig } from 'vitest/config';

const throughTheCli = { globalSetup: 'test/support/build-cli.js', testTimeout: 60_000 };

export default defineConfig({
  test: {
    maxWorkers: 3,
    projects: [
      {
        test: {
          name: 'unit',
          include: ['test/**/*.test.js'],
          exclude: ['test/e2e/**', 'test/real-engines/**'],
          testTimeout: 30_000,
        },
      },
      { test: { ...throughTheCli, name: 'e2e', include: ['test/e2e/**/*.test.js'] } },
      {
        test: {
          ...throughTheCli,
          name: 'real-engines',
          include: ['test/real-engines/*.test.js'],
          testTimeout: 180_000,
          // The engines start too slowly when several compete for the cores.
          maxWorkers: 1,
          sequence: { groupOrder: 1 },
        },
      },
    ],
  },
});
