function anyOf(...patterns: string[]): RegExp {
  return new RegExp(`^(?:${patterns.join('|')})$`);
}

const SCOPE = '(?:(?:overall|final|global|general|key|project|mvp|v\\d[\\d.]*|per \\w+) )?';
const JUDGED = 'acceptance|success|exit|completion|done|verification|validation|quality|evaluation|review|sign off';
const TESTED = 'tests?|testing|testers?|qa|uat|smoke|regression|manual|security|accessibility|audit|pr|merge';
const SHIPPED = 'release|launch|deploy|deployment|go live|rollout|rollback|readiness|production|submission|flight';

/** Names that mark criteria in any part of a heading. */
const CRITERIA = anyOf(
  `(?:.* )?(?:${JUDGED}|readiness|release|launch|pass|test|go no go) criteria(?: (?:checklist|summary|met))?`,
  '(?:.* )?(?:definitions? of (?:done|ready|success|complete)|done definition|success (?:metrics|indicators|measures))',
  `(?:.* )?(?:${JUDGED}|${TESTED}|${SHIPPED}) check ?lists?`,
  `check ?lists? (?:for|before) (?:\\w+ )?(?:${TESTED}|${SHIPPED}|reviewers?|review|merging)`,
  '(?:.* )?(?:done|complete|finished) when',
  'criteria (?:for|of) .*',
);

/** Names that mark criteria only as the whole heading. After "Phase 4:" or the like, they name a piece of work. */
const CRITERIA_ALONE = anyOf(
  `${SCOPE}(?:criteria|acceptance|acs?|dod|verification|verify|sign off|kpis?|checkpoints?|exit gate|quality gates?)`,
  `${SCOPE}(?:(?:performance|quality|technical|business|target) )?(?:metrics|targets)(?: to track)?`,
  `${SCOPE}(?:acceptance|verification) (?:checks?|steps|gates?|conditions)`,
  'manual (?:qa|tests?|testing|checks?|verification)(?: (?:steps|plan|scenarios))?',
  '(?:quality|code quality) standards|expected (?:outcomes?|results?|behaviou?r)',
  '(?:open|unresolved) questions|(?:status )?legend|status key',
  'before (?:merging|release|launch|shipping|going live|you merge|each commit)',
);

const LATER_THINGS =
  'work|enhancements?|improvements?|ideas?|features?|considerations?|plans?|roadmap|tasks?|items?|phases?|scope|' +
  'extensions?|iterations?|releases?|versions?|directions?|optimi[sz]ations?|additions?|development|backlog';

/** Names that mark deferred or abandoned work in any part of a heading, even in brackets. */
const DEFERRED = anyOf(
  `(?:(?:possible|potential|optional|planned|suggested) )?(?:future|deferred|postponed|post mvp|post v1)(?: (?:\\w+ ){0,2}(?:${LATER_THINGS}))?`,
  '(?:.* )?(?:out of scope|not in scope|non goals?|nongoals?)(?: (?:items?|features?|work))?',
  `.* (?:and|or) (?:future|deferred) (?:${LATER_THINGS})`,
  '(?:deferred|postponed) (?:to|until) .*|future work (?:and|or) .*',
  '(?:(?:ideas|left) )?(?:maybe |for )?later|someday(?: maybe)?|icebox|parking lot',
  "won'?t (?:do|fix|have|implement)|wontfix|not (?:planned|doing|now)|cancell?ed|dropped|abandoned|descoped|on hold",
);

/** Names that mark deferred work only as the whole heading. */
const DEFERRED_ALONE = anyOf('nice to haves?(?: features)?|stretch(?: goals?)?|ideas|rejected(?: ideas)?');

const NUMBERED_PART =
  /^(?:phase|task|step|stage|milestone|sprint|priority|feature|epic|story|week|day|part|[ptm]) ?\d[\d.]*\w?\b/;
/** "Add a release checklist" is work, whatever it is about. */
const IMPERATIVE =
  /^(?:add|create|implement|write|parse|show|display|render|generate|edit|update|define|extract|support|fix) /;
const LONGEST_NAME = 160;

/** Why a box is no work to do now. `routine` is what to ask oneself each time, and `leftover` is under a finished task. */
export interface Aside {
  kind: 'criteria' | 'deferred' | 'manual' | 'routine' | 'blocked' | 'leftover' | 'crossed-out';
  /** The heading, or the words of the title. */
  reason: string;
  /** Version 0.1.0 built such boxes, so one that is ticked or has an id is still a task. */
  sparesNumbered?: true;
}

const PUT_OFF =
  "optional|deferred|postponed|stretch(?: goal)?|future(?: work)?|(?:for )?later|nice to have|out of scope|won'?t (?:do|fix)|" +
  'skip(?:ped)?|on hold|post (?:mvp|launch|v1)|not (?:planned|needed|now)|descoped|if time (?:permits|allows)';
const BY_HAND = 'manual(?:ly)?|by hand|humans?(?: only)?|(?:requires?|needs?) (?:a )?(?:human|user|owner)(?: action)?';
const EACH_TIME = '(?:each|every) (?:iteration|loop|task|commit|change|run|round|session|time)';

/** Each is tried on every part of a heading, such as what it has in brackets. */
const MORE_HEADINGS: [Aside['kind'], RegExp][] = [
  [
    'blocked',
    anyOf(
      '(?:currently |known |current |open )?(?:blocked|blockers?)(?: (?:tasks?|items?|work|(?:on|by) .*))?',
      'waiting(?: (?:on|for) .*)?',
    ),
  ],
  [
    'deferred',
    anyOf(
      PUT_OFF,
      `(?:optional|stretch|bonus|nice to have|post launch|long term) (?:${LATER_THINGS}|goals|extras|polish|steps|follow ups?)`,
      'wish ?list|skipped (?:tasks|items)',
    ),
  ],
  [
    'manual',
    anyOf(
      BY_HAND,
      '(?:remaining |required )?(?:manual|human|owner|operator) (?:steps?|tasks?|actions?|setup|work|follow ups?|review)(?: (?:required|needed|only))?',
      'user actions? (?:required|needed)|for (?:the )?(?:humans?|owner)',
    ),
  ],
  [
    'routine',
    anyOf(
      `(?:.* )?(?:before|after|for|on|in|of) ${EACH_TIME}(?: .*)?|${EACH_TIME}(?: check ?list)?`,
      '(?:.* )?(?:self (?:check|review|audit|assessment)s?|(?:per )?(?:iteration|loop|pre commit) check ?list)(?: .*)?|ask yourself',
      '(?:.* )?before (?:you )?(?:commit|finish|stop|exit|end|mark|claim|declar|say|mov|output|complet|call)\\w*(?: .*)?',
    ),
  ],
];
const TITLE_MARKS: [Aside['kind'], RegExp][] = [
  ['deferred', anyOf(PUT_OFF, '(?:deferred|postponed|skipped) .*')],
  ['manual', anyOf(BY_HAND, 'manual step')],
  ['blocked', /^blocked(?: (?:on|by) (?!(?:t|tasks? )?\d).*)?$/],
];
/** What a title has in brackets at either end, before a colon at its start, or after a dash at its end. */
const MARKED =
  /^\W{0,4}[([]([^()[\]]+)[)\]]|^\W{0,4}([\p{L} ]+)[*_]{0,2}:|[([]([^()[\]]+)[)\]]\W{0,4}$|\s[-–—]+\s([^-–—]+)$/gu;
const SELF_CHECK = /^\W{0,4}(?:did|do|does|is|are|am|have|has|was|were|can|could|will|would|should) [^?]*\?/i;

/** Why the boxes under a heading or label are no tasks, if they are not. */
export function asideUnder(heading: string): Aside | null {
  if (heading.length > LONGEST_NAME) return null;
  const parts = partsOf(heading);
  if (setsAside(heading)) {
    const isDeferred = parts.some((part) =>
      [part, withoutQualifier(part)].some((name) => DEFERRED.test(name) || DEFERRED_ALONE.test(name)),
    );
    const isManual = /\b(?:manual|questions|legend|key$)/i.test(heading);
    const isRoutine = !isDeferred && MORE_HEADINGS.at(-1)?.[1].test(wordsOf(heading));
    return {
      kind: isRoutine ? 'routine' : isDeferred ? 'deferred' : isManual ? 'manual' : 'criteria',
      reason: heading,
    };
  }
  const names = parts.filter((part) => !IMPERATIVE.test(part));
  const [kind] = MORE_HEADINGS.find(([, pattern]) => names.some((name) => pattern.test(name))) ?? [];
  return kind ? { kind, reason: heading, sparesNumbered: true } : null;
}

/** Why a box is no task by its own words, as with "Dark mode (deferred)". */
export function asideInTitle(title: string): Aside | null {
  if (SELF_CHECK.test(title)) return { kind: 'routine', reason: 'a question', sparesNumbered: true };
  const ends =
    title.length > 2 * LONGEST_NAME ? `${title.slice(0, LONGEST_NAME)} ${title.slice(-LONGEST_NAME)}` : title;
  for (const match of ends.matchAll(MARKED)) {
    const [words = ''] = (match.slice(1).find(Boolean) ?? '').split(/[:,;]|\s[-–—]\s/).map(wordsOf);
    const [kind] = TITLE_MARKS.find(([, pattern]) => pattern.test(words)) ?? [];
    if (kind) return { kind, reason: `marked ${words}`, sparesNumbered: true };
  }
  return null;
}

function partsOf(heading: string): string[] {
  return heading
    .split(/[:()[\]|]|\s[-–—/]+\s|[–—]/)
    .map(wordsOf)
    .filter(Boolean);
}

/**
 * Whether a heading or label marks the boxes under it as criteria or as deferred work. The whole name has to say
 * so, and one word in it is not enough: "Success metrics" does, "Metrics dashboard" and "Phase 4: Metrics" do not.
 */
export function setsAside(heading: string): boolean {
  if (heading.length > LONGEST_NAME) return false;
  const parts = partsOf(heading);
  const [first = ''] = parts;
  const named = first.replace(NUMBERED_PART, '').trim();
  const alone = withoutQualifier(/^(?:verification|acceptance|checkpoint)$/.test(named) ? named : first);
  if (CRITERIA_ALONE.test(alone) || DEFERRED_ALONE.test(alone)) return true;
  return [named, ...parts].some((part) => [part, withoutQualifier(part)].some(marksAnywhere));
}

function marksAnywhere(name: string): boolean {
  return !IMPERATIVE.test(name) && (CRITERIA.test(name) || DEFERRED.test(name));
}

function withoutQualifier(name: string): string {
  return name.replace(/ (?:for|per|in this|by) .*| (?:phase )?v?\d[\d.]*$/, '');
}

export function wordsOf(text: string): string {
  return text
    .toLowerCase()
    .replaceAll('’', "'")
    .replaceAll('&', ' and ')
    .replace(/[^\p{L}\d'.]+/gu, ' ')
    .replace(/^ ?(?:\d[\d.]*|[a-z]\.|[ivx]+\.) /, '')
    .replace(/[. ]+$/, '')
    .trim();
}
