import { gives } from './check.mjs';

gives('percentOf', [-1, 50], -1); // -0.5
gives('percentOf', [-5, 50], -3); // -2.5
gives('percentOf', [-50, 29], -15); // -14.5
gives('percentOf', [-1010, 15], -152); // -151.5
gives('percentOf', [-999, 50], -500); // -499.5
