import type { Grammar } from '../../syntax/grammars.ts';
import { go } from './go.ts';
import { java } from './java.ts';
import { javascript } from './javascript.ts';
import type { Language } from './language.ts';
import { python } from './python.ts';
import { rust } from './rust.ts';

export const LANGUAGES: Record<Grammar, Language> = {
  javascript: javascript({ isTyped: false }),
  typescript: javascript({ isTyped: true }),
  tsx: javascript({ isTyped: true }),
  python,
  go,
  rust,
  java,
};
