// Importing the library itself on first use would bundle every one of its prompts.
export { confirm, input, select } from '@inquirer/prompts';
