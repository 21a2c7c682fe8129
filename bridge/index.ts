export type { CurveSettings } from './curve.js';
export { type KeyPair, readKeyPair, readPublicKey, writeKeyFiles } from './keys.js';
export { DEFAULT_LIMITS, type Limits } from './limits.js';
export { PROTOCOL_VERSION } from './protocol.js';
export { serve, type ServeOptions, type Server } from './server.js';
