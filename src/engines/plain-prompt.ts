/** An engine takes a prompt that starts with a slash for one of its own commands. */
export function plainPrompt(prompt: string): string {
  return prompt.trimStart().startsWith('/') ? `Your instructions:\n\n${prompt}` : prompt;
}
