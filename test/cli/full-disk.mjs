// Preloaded into a command. Its write number FAILING_WRITE is cut short, and the disk is full from then on.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

const { writeSync, writeFileSync, appendFileSync } = fs;
let writesLeft = Number(process.env.FAILING_WRITE);
let isInside = false;

const failure = () =>
  Object.assign(new Error('ENOSPC: no space left on device, write'), { code: 'ENOSPC', syscall: 'write' });
const half = (data) => Buffer.from(data).subarray(0, data.length >> 1);

function intercept(write, writeShort) {
  return (target, data, ...rest) => {
    if (isInside || data.length === 0 || [1, 2].includes(target)) return write(target, data, ...rest);
    isInside = true;
    try {
      if (writesLeft-- > 0) return write(target, data, ...rest);
      writeSync(2, 'THE DISK IS FULL\n');
      return writeShort(target, half(data));
    } finally {
      isInside = false;
    }
  };
}

const thenFail = (write) => (target, data) => {
  write(target, data);
  throw failure();
};

// The system call reports a short write only by its count. Node's whole-file functions go on until it fails.
fs.writeSync = intercept(writeSync, writeSync);
fs.writeFileSync = intercept(writeFileSync, thenFail(writeFileSync));
fs.appendFileSync = intercept(appendFileSync, thenFail(appendFileSync));
syncBuiltinESMExports();
