/** How a task is written, for every brief whose agent may write one. */
export const TASK_FORMAT = `\`\`\`markdown
- [ ] Lock an account after five failed logins
  - spec: specs/auth.md#AC2
  - after: T1
  - check: \`npm test -- lockout\`
  - Any other line is a note for whoever builds the task.
\`\`\``;
