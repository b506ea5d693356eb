import { anyOrder, onText } from './lib.mjs';

// Vowel signs and accents belong to their letters: they are neither digits nor punctuation.
anyOrder(onText('हिंदी भाषा हिंदी'), ['2 हिंदी', '1 भाषा']);
anyOrder(onText('nai\u0308ve'), ['1 naïve']);
