import { gives } from './check.mjs';

gives('format', [-5], '-$0.05');
gives('format', [-99], '-$0.99');
gives('format', [-100], '-$1.00');
gives('format', [-12345], '-$123.45');
gives('format', [-100000], '-$1,000.00');
gives('format', [-123450], '-$1,234.50');
gives('format', [-12345678], '-$123,456.78');
