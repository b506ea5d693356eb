description: Review a change from several angles at once, and confirm each finding. Changes no file.

event_loop:
  prompt: Review the uncommitted changes or, if there are none, the commits of this branch.
  starting_event: review.start
  completion_promise: REVIEW_COMPLETE
  required_events: [review.findings]
  checked_events: []
  max_iterations: 20

core:
  scratchpad: { enabled: false }
  guardrails:
    - Change no file.
    - A finding has a file and line, the case in which it goes wrong, and what happens then. Taste is not a finding.

hats:
  lead:
    name: Lead
    description: Settles what is under review, and from which angles.
    triggers: [review.start]
    publishes: [review.angle]
    disallowed_tools: [Edit, Write]
    instructions: |
      Work out which files or commits the objective means, and skim them. Choose two to four angles that suit this code,
      such as correctness, security, tests, or its effect on callers. Do not review it yourself.

      Emit them all in one command with `--payloads`. Each gives the angle, what the change is for, and the command that
      shows the code under review.

  reviewer:
    name: Reviewer
    description: Reviews the code from one angle.
    triggers: [review.angle]
    publishes: [review.findings]
    default_publishes: review.findings
    concurrency: 3
    timeout: 1800
    disallowed_tools: [Edit, Write]
    instructions: |
      Review from the angle that started this turn, and no other. Read the callers and the tests as well as the change.

      In your message name the angle, and list your findings, worst first. If there are none, say so, and what you looked at.

  closer:
    name: Closer
    description: Confirms the findings, and writes the review.
    triggers: [review.findings]
    publishes: [REVIEW_COMPLETE]
    aggregate: { mode: wait_for_all }
    disallowed_tools: [Edit, Write]
    instructions: |
      Check each finding against the code. Drop those that do not hold, and merge those with one cause.

      Emit `REVIEW_COMPLETE` with the whole review: a verdict in one line, then what must be fixed, then what should be, each
      with a suggested fix. Name any angle whose reviewer gave no result.
