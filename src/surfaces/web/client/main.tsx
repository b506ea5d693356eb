import { render } from 'preact';
import { pocketToken } from './api.ts';
import { Dashboard } from './dashboard.tsx';

pocketToken();
render(<Dashboard />, document.body);
