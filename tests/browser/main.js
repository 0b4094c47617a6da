// The review app in a real browser, against the real service. `.ci/browser` runs this.

import './editing.js';
import './document.js';
import './together.js';
import './queue.js';
import './inbox.js';
import './older.js';
import './drafts.js';
