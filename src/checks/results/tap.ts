import { addCase, isFileName, type OutputReader, type TestOutcome, type TestReport } from './report.ts';

const POINT = /^(not )?ok\b(?: +\d+)?(?: +-)? *(.*)/;
const PLAN = /^1\.\.(\d+)/;
const DIRECTIVE = /(?:^|\s)#\s*(?:(skip|todo)|time=).*/i;
const NOT_A_TEST_FAILURE = /^(?:failureType: '(?:hookFailed|cancelledByParent)|exitCode: |signal: )/;

/** The tests at one depth of nesting. */
interface Level extends TestReport {
  indent: number;
  points: number;
  planned: number | null;
}

/** Reads TAP 12 to 14 with subtests. Each document in the output is a report. */
export class TapReader implements OutputReader {
  readonly #done: TestReport[] = [];
  #levels: Level[] = [];
  /** Lines such as `ok 1 - suite {`, which count at their closing brace. */
  #open: string[] = [];
  #yamlIndent: number | null = null;
  #afterPoint = false;
  /** tape names a test in a comment and then reports its assertions, many of them under one name. */
  #heading: string | undefined;
  #hasSubtests = false;

  read(line: string): void {
    const text = line.trim();
    const indent = line.length - line.trimStart().length;
    if (this.#readYaml(text, indent)) return;
    if (text.startsWith('# Subtest')) this.#hasSubtests = true;
    else if (line.startsWith('# ') && this.#levels[0]?.planned === null) this.#heading = text.slice(2);
    else if (line.startsWith('TAP version ')) this.#restart();
    else if (text.startsWith('Bail out!')) this.#levelAt(0).complete = false;
    else if (PLAN.test(text)) this.#readPlan(indent, Number(PLAN.exec(text)?.[1]));
    else if (text === '}' && this.#open.length > 0) this.#readPoint(this.#open.pop() ?? '', indent);
    else if (POINT.test(text) && / # time=\S+ \{$/.test(text)) this.#open.push(text);
    else if (POINT.test(text) && !line.includes('\t')) this.#readPoint(text, indent);
  }

  reports(): TestReport[] {
    this.#restart();
    return this.#done;
  }

  #readYaml(text: string, indent: number): boolean {
    if (this.#yamlIndent !== null && text && indent < this.#yamlIndent) this.#yamlIndent = null;
    if (this.#afterPoint && text === '---') this.#yamlIndent = indent;
    this.#afterPoint = false;
    if (this.#yamlIndent === null) return false;
    if (indent > this.#yamlIndent) return true;
    if (text === '...') this.#yamlIndent = null;
    else if (NOT_A_TEST_FAILURE.test(text)) this.#levelAt(0).complete = false;
    return true;
  }

  #levelAt(indent: number): Level {
    const known = this.#levels.find((level) => level.indent === indent);
    if (known) return known;
    const level = { indent, cases: [], complete: true, points: 0, planned: null };
    this.#levels = [...this.#levels, level].sort((a, b) => a.indent - b.indent);
    return level;
  }

  #readPlan(indent: number, planned: number): void {
    if (indent === 0 && this.#levelAt(0).planned !== null) this.#restart();
    this.#levelAt(indent).planned = planned;
  }

  #readPoint(text: string, indent: number): void {
    const [, failed, description = ''] = POINT.exec(text) ?? [];
    const name = description.replace(DIRECTIVE, '').replaceAll('\\#', '#').trim();
    const outcome: TestOutcome = DIRECTIVE.exec(description)?.[1] ? 'skipped' : failed ? 'failed' : 'passed';
    const level = this.#levelAt(indent);
    const inner = this.#levels.splice(this.#levels.indexOf(level) + 1);
    const children = inner.flatMap(({ cases }) => cases);
    level.points++;
    level.complete &&= inner.every(isComplete);
    for (const child of children) addCase(level, [name, child.name], child.outcome);
    const explained = outcome !== 'failed' || children.some((child) => child.outcome === 'failed');
    if (!explained && isFileName(name)) level.complete = false;
    if (children.length === 0 || !explained) {
      addCase(level, [this.#hasSubtests ? undefined : this.#heading, name || 'unnamed'], outcome);
    }
    this.#afterPoint = true;
  }

  #restart(): void {
    const [top, ...inner] = this.#levels;
    if (top && (top.points > 0 || top.planned !== null || !top.complete || inner.length > 0)) {
      this.#done.push({ cases: top.cases, complete: isComplete(top) && inner.length + this.#open.length === 0 });
    }
    this.#levels = [];
    this.#open = [];
    this.#heading = undefined;
    this.#levelAt(0);
  }
}

function isComplete({ complete, planned, points }: Level): boolean {
  return complete && planned === points;
}
