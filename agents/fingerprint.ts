import crc32 from 'crc-32';
import stringifySorted from 'safe-stable-stringify';

/** It is of the data and not of the text, so a file that a tool has laid out or sorted anew keeps it. */
export const checksumOf = (data: unknown): number => crc32.str(stringifySorted(data) ?? '') >>> 0;

/** Tells two teams of one name apart, by the weights or the code that they play with. */
export const fingerprintOf = (data: unknown): string => checksumOf(data).toString(16).padStart(8, '0');
