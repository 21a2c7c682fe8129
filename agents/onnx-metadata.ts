// ONNX Runtime for JavaScript does not expose a model's metadata, so this reads it from the file.
import protobuf from 'protobufjs';

/** The part of onnx.proto that holds it. */
const ModelProto = protobuf
  .parse('syntax = "proto3"; message ModelProto { map<string, string> metadata_props = 14; }')
  .root.lookupType('ModelProto');

/** The `metadata_props` of a model that ONNX Runtime has already accepted. */
export function readOnnxMetadata(model: Uint8Array): Map<string, string> {
  return new Map(Object.entries(ModelProto.decode(model).metadataProps as Record<string, string>));
}
