description: Find the cause of a bug by experiment, then fix it and prove the fix.

event_loop:
  starting_event: debug.start
  completion_promise: DEBUG_COMPLETE
  required_events: [cause.confirmed, fix.applied]
  checked_events: [fix.applied, DEBUG_COMPLETE]

core:
  scratchpad: { enabled: false }
  guardrails:
    - Keep what you saw apart from what you suppose, and quote the command and its output.
    - Take out your temporary logging and scratch files before your turn ends.
    - Leave the work uncommitted, unless the objective asks for commits.

hats:
  investigator:
    name: Investigator
    description: Reproduces the bug, and proposes one cause that can be tested.
    triggers: [debug.start, cause.refuted]
    publishes: [cause.proposed]
    instructions: |
      Find the shortest command that shows the bug. Then read the code on its path, and that code's recent history. Think
      hard about which cause explains everything seen, leaving out those that earlier events have refuted. Fix nothing.

      In your message give the command, the one likeliest cause with its file and line, and an experiment whose result
      would differ if you were wrong.

  tester:
    name: Tester
    description: Confirms or refutes the proposed cause by experiment.
    triggers: [cause.proposed]
    publishes: [cause.confirmed, cause.refuted]
    instructions: |
      Run the experiment, and try to prove the proposal wrong. Fix nothing.

      Emit `cause.confirmed` only if the bug comes and goes with that cause, and repeat the cause and the command that shows
      the bug. Otherwise emit `cause.refuted`, with what you saw instead.

  fixer:
    name: Fixer
    description: Removes the confirmed cause, and adds a test for it.
    triggers: [cause.confirmed, fix.rejected, checks.failed]
    publishes: [fix.applied, cause.refuted]
    instructions: |
      Add a test that fails because of the bug, and see it fail. Then make the smallest change that removes the cause, rather
      than hiding the symptom. After `fix.rejected` or `checks.failed`, fix what the message names.

      Emit `fix.applied` with the change and the test's name. If removing the cause does not cure the bug, undo your change
      and emit `cause.refuted`.

  verifier:
    name: Verifier
    description: Makes sure that the bug is gone, and that nothing else broke.
    triggers: [fix.applied]
    publishes: [fix.rejected, DEBUG_COMPLETE]
    disallowed_tools: [Edit, Write]
    instructions: |
      Run the command that first showed the bug, and some close variants. Read the diff: would the new test fail without the
      fix, and does the same mistake occur elsewhere? Change no file.

      Emit `fix.rejected` with what still goes wrong, or `DEBUG_COMPLETE` with the cause, the fix and the proof.
