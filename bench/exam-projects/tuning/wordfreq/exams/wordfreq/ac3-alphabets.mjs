import { anyOrder, onText } from './lib.mjs';

anyOrder(onText('café naïve straße łódź café'), ['2 café', '1 naïve', '1 straße', '1 łódź']);
anyOrder(onText('мир,мир7γάτα'), ['2 мир', '1 γάτα']);
anyOrder(onText('שלום سلام բարեւ 한글'), ['1 שלום', '1 سلام', '1 բարեւ', '1 한글']);
anyOrder(onText("l'été м'яч"), ["1 l'été", "1 м'яч"]);
