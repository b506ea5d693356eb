// Small features in the forms that spec-kit, OpenSpec, Kiro and superpowers write.

export const SPEC_KIT = 'specs/001-auth/tasks.md';
export const OPENSPEC = 'openspec/changes/add-export/tasks.md';
export const KIRO = '.kiro/specs/cart/tasks.md';
export const SUPERPOWERS = 'docs/superpowers/plans/search.md';

export const FEATURES = {
  [SPEC_KIT]: `# Tasks: Sign-in

## Phase 1: Setup

- [ ] T001 Make the folders
- [ ] T002 [P] Add the settings file

## Phase 2: User Story 1 - Sign in (Priority: P1)

### Tests for User Story 1

> Write these first, and see that they FAIL.

- [ ] T003 [P] [US1] Contract test for POST /login in tests/login.test.js

### Implementation for User Story 1

- [ ] T004 [US1] Add the user model in src/user.js
- [ ] T005 [US1] Implement POST /login in src/login.js (FR-001)

## Phase 3: Polish

- [ ] T006 Describe signing in
`,
  'specs/001-auth/spec.md': `# Sign-in

### User Story 1 - Sign in (Priority: P1)

A member gets in with a password.

**Acceptance Scenarios**:

1. **Given** a member, **When** the password is right, **Then** they are in.

## Requirements

- **FR-001**: The system MUST refuse an empty password.
- **FR-002**: The system MUST log each refusal.
`,
  'specs/001-auth/plan.md': '# Design\n',
  [OPENSPEC]: `## 1. Export

- [ ] 1.1 Write the rows
- [ ] 1.2 Quote the commas

## 2. Command

- [ ] 2.1 Add the command
`,
  'openspec/changes/add-export/proposal.md': '# Why\n',
  'openspec/changes/add-export/specs/export/spec.md': `## ADDED Requirements

### Requirement: CSV export
The system SHALL export orders.

#### Scenario: One order
- **WHEN** there is one order
- **THEN** the file has one row
`,
  [KIRO]: `# Implementation Plan

- [ ] 1. The cart
  - [-] 1.1 Add an item
    - _Requirements: 1.1_
  - [ ] 1.2 Remove an item
    - _Requirements: 1.2_
  - [ ]* 1.3 Write property tests
    - _Requirements: 1.1_

- [ ] 2. Show the total
  - _Requirements: 2.1_
`,
  '.kiro/specs/cart/requirements.md': `# Requirements

### Requirement 1

#### Acceptance Criteria

1. WHEN an item is added THEN the cart SHALL hold it
2. WHEN an item is removed THEN the cart SHALL lose it

### Requirement 2

#### Acceptance Criteria

1. WHEN the cart changes THEN the total SHALL follow
`,
  '.kiro/specs/cart/design.md': '# Design\n',
  [SUPERPOWERS]: `# Search

**Goal:** Find a note by any of its words.

### Task 1: The index

- [ ] **Step 1: Write the failing test**
- [ ] **Step 2: Make it pass**

### Task 2: The box

- [ ] **Step 1: Show it**
- [ ] **Step 2: Commit**
`,
};

/**
 * A builder for the fake engine. It ticks each box that its brief quotes, unless `data` has a line to write under that
 * task, or says to leave it.
 */
export function ticksItsBoxes(a, data = {}) {
  if (a.role === 'exam') {
    const ids = data.criteria.map((id) => `- ${id}: \`test -f ${data.file}\`\n`);
    return a.write(`${process.env.VRALPHY_EXAM_DIR}/exam.md`, ids.join(''));
  }
  const quoted = a.brief.slice(a.brief.lastIndexOf('# Your task')).split('```')[1];
  a.write(`${a.task}.txt`, a.planFile.split('/').slice(-2).join(' '));
  for (const line of quoted.split('\n').filter((one) => /- \[[ -]\] /.test(one))) {
    const id = line.match(/\] (\S+)/)[1];
    const note = a.brief.includes('answer:') ? undefined : data.notes?.[id];
    if (note) a.note(note, id);
    if (note?.match(/^(blocked|question)/) || data.leaves?.includes(id)) continue;
    a.editPlan((plan) => plan.replace(line, line.replace(/\[.\]/, '[x]')));
  }
  if (data.alsoRuns) a.sh(data.alsoRuns);
  return data.hangsAt === a.task && a.attempt === 1 ? a.hang() : `feat: build ${a.task}`;
}
