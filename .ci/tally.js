// Prints `N passed, N failed`. A failed step, or a test file that did not load, counts as one failure.
import { readFileSync } from 'node:fs';

const [resultsFile, testsExitCode, failedSteps] = process.argv.slice(2);
const { numPassedTests = 0, testResults = [] } = JSON.parse(readFileSync(resultsFile, 'utf8') || '{}');

const hasFailed = ({ status }) => status === 'failed';
const failedTests = testResults
  .filter(hasFailed)
  .reduce((sum, file) => sum + Math.max(1, file.assertionResults.filter(hasFailed).length), 0);
// vitest also fails for reasons outside any test, such as an unhandled rejection.
const failed = Math.max(failedTests, testsExitCode === '0' ? 0 : 1) + Number(failedSteps);

console.log(`${numPassedTests} passed, ${failed} failed`);
process.exitCode = failed === 0 ? 0 : 1;
