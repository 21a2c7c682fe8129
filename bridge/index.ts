// `import 'pacman-gym/bridge'`: the ZeroMQ server. Node only.
export type { CurveSettings } from './curve.js';
export { type KeyPair, readKeyPair, readPublicKey } from './keys.js';
export type { Limits } from './limits.js';
export { serve, type ServeOptions, type Server } from './server.js';
