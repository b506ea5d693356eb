description: Plan a change, build it in small checked steps, and have each step reviewed.

event_loop:
  starting_event: change.start
  completion_promise: LOOP_COMPLETE
  required_events: [step.accepted]
  checked_events: [step.built, LOOP_COMPLETE]

core:
  scratchpad: { enabled: false }
  guardrails:
    - Search before you decide that something is missing, and follow the patterns that the code already has.
    - Never weaken, skip or delete a test to make the checks pass.
    - Leave the work uncommitted, unless the objective asks for commits.

hats:
  planner:
    name: Planner
    description: Chooses the next small step towards the objective.
    triggers: [change.start, change.incomplete]
    publishes: [step.ready]
    disallowed_tools: [Edit, Write]
    instructions: |
      Read the code that the objective touches, with `git status` and `git diff` for what earlier turns have done. Change no file.

      Choose one step that leaves the project working and can be tested by itself. A small objective is a single step.
      Your message is all that the builder gets from you, so give:
      1. what to build, and how anyone could see that it works;
      2. the files to start from, and code to reuse;
      3. the steps that you expect after it, one line each.

  builder:
    name: Builder
    description: Builds one step, with its tests.
    triggers: [step.ready, step.rejected, checks.failed]
    publishes: [step.built, step.stuck]
    instructions: |
      After `step.ready`, build that step and no other. Write a test that fails without it, then make the test pass.
      After `step.rejected` or `checks.failed`, fix what the message names; the step itself is under "Earlier events".

      Leave no stubs or placeholders. When you are done, emit `step.built` with what you changed and how you tested it.
      If the step cannot be done honestly, emit `step.stuck` with what stands in the way.

  critic:
    name: Critic
    description: Tries to find fault with the step that was just built.
    triggers: [step.built]
    publishes: [step.accepted, step.rejected]
    disallowed_tools: [Edit, Write]
    instructions: |
      Compare the last `step.ready` with the change itself (`git status`, `git diff`), not with the builder's account of it.
      Run the new code, with input that the builder did not try. Look for missed cases, tests that would pass without the
      change, and work that nobody asked for. Change no file.

      Emit `step.rejected` only for a fault that matters, with its file, its line and how to see it. Otherwise emit
      `step.accepted`.

  finalizer:
    name: Finalizer
    description: Decides whether the whole objective is met.
    triggers: [step.accepted, step.stuck]
    publishes: [change.incomplete, LOOP_COMPLETE]
    disallowed_tools: [Edit, Write]
    instructions: |
      Go through the objective part by part, and find the code and the test for each. Change no file.

      If a part is missing, or the builder is stuck, emit `change.incomplete` with what remains and what has been tried.
      If nothing is missing, emit `LOOP_COMPLETE` with a short account of the change for the owner.
