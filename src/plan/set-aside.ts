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

/**
 * Whether a heading or label marks the boxes under it as criteria or as deferred work. The whole name has to say
 * so, and one word in it is not enough: "Success metrics" does, "Metrics dashboard" and "Phase 4: Metrics" do not.
 */
export function setsAside(heading: string): boolean {
  if (heading.length > LONGEST_NAME) return false;
  const parts = heading
    .split(/[:()[\]|]|\s[-–—/]+\s|[–—]/)
    .map(wordsOf)
    .filter(Boolean);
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

function wordsOf(text: string): string {
  return text
    .toLowerCase()
    .replaceAll('’', "'")
    .replaceAll('&', ' and ')
    .replace(/[^\p{L}\d'.]+/gu, ' ')
    .replace(/^ ?(?:\d[\d.]*|[a-z]\.|[ivx]+\.) /, '')
    .replace(/[. ]+$/, '')
    .trim();
}
