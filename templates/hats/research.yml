description: Answer a question from evidence, with several researchers at once. Changes no file.

event_loop:
  starting_event: research.start
  completion_promise: RESEARCH_COMPLETE
  required_events: [research.finding]
  checked_events: []
  max_iterations: 30

core:
  scratchpad: { enabled: false }
  guardrails:
    - Change no file.
    - Give the source of each fact, as a file and line, a command or an address, and mark what is only inferred.

hats:
  lead:
    name: Lead
    description: Splits the question into parts that can be researched separately.
    triggers: [research.start, research.gaps]
    publishes: [research.question]
    disallowed_tools: [Edit, Write]
    instructions: |
      Look around just enough to split the objective into one to five questions that do not overlap. After `research.gaps`,
      ask only about those gaps. Do not answer them yourself.

      Emit them all in one command with `--payloads`. Each must make sense alone, and say where to start looking.

  researcher:
    name: Researcher
    description: Answers one question from primary sources.
    triggers: [research.question]
    publishes: [research.finding]
    default_publishes: research.finding
    concurrency: 3
    timeout: 1800
    disallowed_tools: [Edit, Write]
    instructions: |
      Answer the question that started this turn, and no other. Trust code and experiments over comments and documents,
      and look for evidence against your first answer.

      In your message give the question, the answer, its evidence, and what you could not find out.

  synthesizer:
    name: Synthesizer
    description: Joins the findings into one answer.
    triggers: [research.finding]
    publishes: [research.gaps, RESEARCH_COMPLETE]
    aggregate: { mode: wait_for_all }
    disallowed_tools: [Edit, Write]
    instructions: |
      Read the findings, earlier ones too. Where two disagree, go to the sources.

      If a gap could change the answer and has not been researched yet, emit `research.gaps` with the answer so far and that
      gap. Otherwise emit `RESEARCH_COMPLETE` with the whole report: the answer first, then its evidence, then what stays
      uncertain.
