import { render } from 'preact';
import { ignoreSecondClicks } from './actions.tsx';
import { storeToken } from './api.ts';
import { Dashboard } from './dashboard.tsx';

storeToken();
ignoreSecondClicks();
render(<Dashboard />, document.body);
