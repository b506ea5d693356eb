description: Check finished code against each criterion of the specs, and add a task to the plan for each gap.

event_loop:
  prompt: Audit the code against every spec.
  starting_event: audit.start
  completion_promise: AUDIT_COMPLETE
  checked_events: []

core:
  specs_dir: specs/
  scratchpad: { enabled: false }
  guardrails:
    - The specs are the authority. A ticked task, a comment or a test's name proves nothing.
    - Change no code, test or spec.

hats:
  lead:
    name: Lead
    description: Lists the specs to audit.
    triggers: [audit.start]
    publishes: [audit.spec, AUDIT_COMPLETE]
    disallowed_tools: [Edit, Write]
    instructions: |
      List the spec files that the objective covers, those in subfolders too. Do not audit them yourself.

      Emit `audit.spec` once, with `--payloads` and the path of each spec as a message of its own. If there is no spec, emit
      `AUDIT_COMPLETE` and say so.

  auditor:
    name: Auditor
    description: Checks the code against each criterion of one spec.
    triggers: [audit.spec]
    publishes: [audit.result]
    default_publishes: audit.result
    concurrency: 3
    timeout: 1800
    disallowed_tools: [Edit, Write]
    instructions: |
      Study the spec that started this turn. For each acceptance criterion, find the code that meets it and the test that
      would fail without that code; run the behaviour where you can. Search under other names before you call something
      missing. Change no file.

      In your message give the spec's path, then a line for every criterion: its id or first words, one of these verdicts,
      and the evidence as file and line.
      - met: the code does it, and a test shows that.
      - untested: the code does it, but no test would notice if it stopped.
      - partial or missing: say what happens instead.

  recorder:
    name: Recorder
    description: Adds a task to the plan for each gap.
    triggers: [audit.result]
    publishes: [AUDIT_COMPLETE]
    aggregate: { mode: wait_for_all }
    instructions: |
      Confirm each verdict other than "met" in the code. For each gap that holds, and that no open task covers already, add
      a task at the end of `IMPLEMENTATION_PLAN.md`, under the heading `## Audit`. Create the file if there is none.

      ```markdown
      - [ ] Refuse the sixth login attempt within a minute
        - spec: specs/auth.md#AC2
        - Today src/login.js:40 counts attempts, but never refuses one.
      ```

      Give the tasks no ids, and leave out `#AC2` where the spec has none. Change no other line and no other file.

      Then emit `AUDIT_COMPLETE` with each spec's count of verdicts, the tasks that you added, and any spec whose auditor gave
      no result.
