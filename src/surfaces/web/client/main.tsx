import { render } from 'preact';
import { storeToken } from './api.ts';
import { Dashboard } from './dashboard.tsx';

storeToken();
render(<Dashboard />, document.body);
