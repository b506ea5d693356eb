/** The summary lines of test runners. Every captured number is a count of tests. */
const SUMMARY = new RegExp(
  [
    String.raw`^[#ℹ] tests (\d+)$`,
    String.raw`^Tests: .*?(\d+) total$`,
    String.raw`^ +Tests {2}.*\((\d+)\)$`,
    String.raw`^ {2}(\d+) (?:passing \(\w+\)|failing|pending)$`,
    String.raw`^Ran (\d+) tests? (?:in|across) `,
    String.raw`^test result: \w+\. (\d+) passed; (\d+) failed; (\d+) ignored`,
    String.raw`^(?:\[\w+\] )?Tests run: (\d+),.*Skipped: \d+$`,
    String.raw`^(\d+) tests? completed`,
    String.raw`^Running (\d+) tests? using \d+ workers?`,
    String.raw`^=* ?(?:(\d+) failed,? )?(?:(\d+) passed,? )?(?:(\d+) skipped,? )?(?:\d+ (?:subtests )?\w+,? )*(?<=\w )in \d+\.\d+s`,
  ].join('|'),
);

/** How many tests a line of output says there were, skipped ones included. */
export function countIn(line: string): number | null {
  const counts = line.length < 200 ? SUMMARY.exec(line)?.slice(1).filter(Boolean) : undefined;
  return counts?.length ? counts.reduce((sum, count) => sum + Number(count), 0) : null;
}
