// The dashboard takes the token out of its address, so a reload or a new tab gets the locked page, which runs this.
import { TOKEN_KEY, tokenInAddress } from './token.ts';

const kept = localStorage.getItem(TOKEN_KEY);
if (tokenInAddress() !== null) history.replaceState(null, '', `/${location.hash}`);
else if (kept !== null) {
  document.body.hidden = true;
  location.replace(`/?token=${encodeURIComponent(kept)}${location.hash}`);
}
