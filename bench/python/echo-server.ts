// The reference for one env's step: a ZeroMQ server that does nothing but answer.
import { Router } from 'zeromq';
import { claimPrivateEndpoint } from '../../bridge/endpoint.js';

const claim = claimPrivateEndpoint();
const router = new Router({ linger: 0 });
await router.bind(claim.address);
process.stdin.resume().on('end', () => {
  claim.release();
  process.exit(0);
});
console.log(router.lastEndpoint);
for await (const message of router) await router.send(message);
