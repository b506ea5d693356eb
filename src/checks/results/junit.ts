import { XMLParser, XMLValidator } from 'fast-xml-parser';
import { addCase, brokenReport, isFileName, type TestReport } from './report.ts';

interface Element {
  '@name'?: string;
  '@classname'?: string;
  '@file'?: string;
  '@message'?: string;
  '@failures'?: string;
  '@errors'?: string;
  testsuites?: Element[];
  testsuite?: Element[];
  testcase?: Element[];
  failure?: Element[];
  error?: Element[];
  skipped?: Element[];
}

/** What runners call a failure of a whole class, module or hook, whose tests then never ran. */
const NOT_A_TEST =
  /^(?:|initializationError|classMethod|executionError|internal|TestMain|\[\w+ failed\])$|"(?:before|after) (?:all|each)" hook/;

export function readJunit(xml: string): TestReport {
  if (XMLValidator.validate(xml) !== true) return brokenReport();
  const parser = new XMLParser({
    ignoreAttributes: false,
    attributeNamePrefix: '@',
    htmlEntities: true,
    isArray: (_name, _path, _isLeaf, isAttribute) => !isAttribute,
    stopNodes: ['..system-out', '..system-err', '..failure', '..error'],
  });
  const document = parser.parse(xml) as Element;
  const report: TestReport = { cases: [], complete: 'testsuites' in document || 'testsuite' in document };
  for (const root of document.testsuites ?? [document]) readSuite(root, [], report);
  return report;
}

/** Returns the number of failures in the suite. */
function readSuite(suite: Element, path: string[], report: TestReport): number {
  let failures = 0;
  for (const test of suite.testcase ?? []) {
    const name = test['@name'] ?? '';
    const faults = [...(test.failure ?? []), ...(test.error ?? [])];
    const uncollected = faults.some((fault) => fault['@message'] === 'collection failure');
    if (uncollected || (faults.length > 0 && (NOT_A_TEST.test(name) || isFileName(name)))) report.complete = false;
    failures += faults.length;
    const parts = [...new Set([test['@file'], ...path, test['@classname']])].filter((part) => part !== name);
    addCase(report, [...parts, name], faults.length > 0 ? 'failed' : test.skipped ? 'skipped' : 'passed');
  }
  for (const inner of suite.testsuite ?? []) {
    const name = inner['@name'] ?? '';
    failures += readSuite(inner, name === 'pytest' ? path : [...path, name], report);
  }
  const declared = Math.max(Number(suite['@failures'] ?? 0), Number(suite['@errors'] ?? 0));
  if (suite.error || suite.failure || (suite.testcase ? declared > failures : declared > 0 && failures === 0)) {
    report.complete = false;
  }
  return failures;
}
