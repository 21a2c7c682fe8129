// A worker thread of a threaded batch.
import { serve } from './serve.js';
import { startShare } from './share.js';

await serve(startShare);
