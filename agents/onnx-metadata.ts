/** ONNX Runtime for JavaScript does not expose a model's metadata, so this reads it from the file's protobuf. */

const METADATA_PROPS = 14;
const KEY = 1;
const VALUE = 2;

const VARINT = 0;
const FIXED_64 = 1;
const BYTES = 2;

/** The `metadata_props` of a model that ONNX Runtime has already accepted. */
export function readOnnxMetadata(model: Uint8Array): Map<string, string> {
  const text = (entry: Uint8Array, field: number): string =>
    new TextDecoder().decode(fieldsOf(entry, field).at(-1));
  return new Map(fieldsOf(model, METADATA_PROPS).map((entry) => [text(entry, KEY), text(entry, VALUE)]));
}

/** Each value of one length-delimited field of a message. */
function fieldsOf(message: Uint8Array, field: number): Uint8Array[] {
  let at = 0;
  const varint = (): number => {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = message[at++];
      value += (byte & 127) * scale;
      if (!(byte & 128)) return value;
    }
  };
  const values: Uint8Array[] = [];
  while (at < message.length) {
    const tag = varint();
    const type = tag & 7;
    if (type === VARINT) {
      varint();
      continue;
    }
    const length = type === BYTES ? varint() : type === FIXED_64 ? 8 : 4;
    if (type === BYTES && tag >>> 3 === field) values.push(message.subarray(at, at + length));
    at += length;
  }
  return values;
}
