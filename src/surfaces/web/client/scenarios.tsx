import { useState } from 'preact/hooks';
import { failuresOf } from '../../../features/report/criteria-needs.ts';
import { scenarioVerdict } from '../../../features/report/labels.ts';
import type { CriterionTrace, ScenarioTrace } from '../../../features/report/model.ts';
import { dotted } from '../../../formats/phrasing.ts';
import { counted } from '../../../formats/wording.ts';
import type { Tone } from '../../../journal/status.ts';
import { Pictures } from './pictures.tsx';

/** What was run for a criterion, and what a person must judge. Failures come first, and only they start open. */
export function Scenarios(criterion: CriterionTrace) {
  const { scenarios, look } = criterion;
  const failures = failuresOf(criterion);
  const others = scenarios.filter(({ status }) => status !== 'failed');
  if (failures.length + others.length === 0 && !look) return null;
  return (
    <div class="scenarios">
      {failures.map((failure, at) => (
        <Command key={`failed ${at}`} {...failure} tone="bad" />
      ))}
      {look && (
        <>
          <p class="said">The examiner said: {look.note}</p>
          <Pictures paths={look.pictures} />
        </>
      )}
      {others.map((scenario, at) => (
        <Command key={at} {...scenario} verdict={scenarioVerdict(scenario)} tone={toneOf(scenario)} />
      ))}
    </div>
  );
}

function toneOf({ status, failsWithoutWork, isCurrent }: ScenarioTrace): Tone {
  if (status === 'withdrawn') return 'quiet';
  return failsWithoutWork !== false && isCurrent ? 'good' : 'warn';
}

interface CommandProps extends Pick<ScenarioTrace, 'command' | 'summary' | 'output' | 'pictures'> {
  note?: string;
  verdict: string;
  tone: Tone;
}

function Command({ command, note, verdict, tone, summary, output, pictures }: CommandProps) {
  const [isOpen, setIsOpen] = useState(tone === 'bad');
  return (
    <details open={isOpen} onToggle={(event) => setIsOpen(event.currentTarget.open)}>
      <summary>
        <code>{command}</code> <small class={`toned ${tone}`}>{verdict}</small>{' '}
        <small>{dotted(note, pictures.length > 0 && counted(pictures.length, 'picture'))}</small>
      </summary>
      {isOpen && (
        <>
          <pre class="output">{output.trimEnd() || summary || 'There is no output.'}</pre>
          <Pictures paths={pictures} />
        </>
      )}
    </details>
  );
}
