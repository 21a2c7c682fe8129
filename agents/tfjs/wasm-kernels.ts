// What TF.js's WASM backend lacks for training: one gradient is missing, three are very slow, and clones copy.
// Gains are for a batch of 1,024 by 64, or 256 images of 11x11x8 through 16 filters of 3x3.
import * as tf from '@tensorflow/tfjs';
import type { BackendWasm } from '@tensorflow/tfjs-backend-wasm';

type KernelArguments = Parameters<tf.KernelFunc>[0];

export function tuneWasmKernels(): void {
  replaceKernel(tf.BatchMatMul, matMul);
  replaceKernel(tf.Sum, sumRows);
  replaceKernel(tf.Conv2DBackpropInput, convolutionInputGradient);
  tf.unregisterKernel(tf.Identity, 'wasm');
  tf.registerKernel({ kernelName: tf.Identity, backendName: 'wasm', kernelFunc: share });
  tf.registerKernel({
    kernelName: tf.Conv2DBackpropFilter,
    backendName: 'wasm',
    kernelFunc: (call) => tf.tidy(() => convolutionFilterGradient(call)),
  });
}

/** Tries `fast` first. It returns undefined for the cases that it leaves to the stock kernel. */
function replaceKernel(name: string, fast: (call: KernelArguments) => tf.Tensor | undefined): void {
  const stock = tf.getKernel(name, 'wasm');
  tf.unregisterKernel(name, 'wasm');
  tf.registerKernel({ ...stock, kernelFunc: (call) => tf.tidy(() => fast(call)) ?? stock.kernelFunc(call) });
}

/** A tensor's numbers, in place. The view dies when WASM's memory grows, so take it after making tensors. */
function view(tensor: tf.TensorInfo): Float32Array {
  return (tf.backend() as BackendWasm).typedArrayFromHeap(tensor) as Float32Array;
}

function allocate(shape: number[]): tf.Tensor {
  return tf.engine().makeTensorFromTensorInfo((tf.backend() as BackendWasm).makeOutput(shape, 'float32'));
}

/** Each tensor that a gradient needs is cloned, and the stock kernel copies it. Gain: 3% of PPO's whole loop. */
function share({ inputs }: KernelArguments): tf.TensorInfo {
  const { dataId, shape, dtype } = inputs.x as tf.TensorInfo;
  tf.backend().incRef(dataId);
  return { dataId, shape, dtype };
}

/** Every dense gradient asks for a transposed product, which takes the stock kernel off its SIMD path. Gain: over 6x. */
function matMul({ inputs, attrs }: KernelArguments): tf.Tensor | undefined {
  const { a, b } = inputs as Record<string, tf.Tensor>;
  const { transposeA, transposeB } = attrs as unknown as tf.BatchMatMulAttrs;
  if (!(transposeA || transposeB) || !isOneMatrix(a) || !isOneMatrix(b)) return undefined;
  return tf.matMul(transposeA ? transpose(a) : a, transposeB ? transpose(b) : b);
}

function isOneMatrix({ shape, dtype }: tf.Tensor): boolean {
  return dtype === 'float32' && shape.slice(0, -2).every((side) => side === 1);
}

/** With `tf.transpose` the product takes three times as long. Moving eight rows a pass gains 2.4x over one. */
function transpose(matrix: tf.Tensor): tf.Tensor {
  const [rows, columns] = matrix.shape.slice(-2);
  const result = allocate([...matrix.shape.slice(0, -2), columns, rows]);
  const from = view(matrix);
  const to = view(result);
  let row = 0;
  for (; row + 8 <= rows; row += 8) {
    for (let source = row * columns, at = row; at < to.length; source++, at += rows) {
      to[at] = from[source];
      to[at + 1] = from[source + columns];
      to[at + 2] = from[source + 2 * columns];
      to[at + 3] = from[source + 3 * columns];
      to[at + 4] = from[source + 4 * columns];
      to[at + 5] = from[source + 5 * columns];
      to[at + 6] = from[source + 6 * columns];
      to[at + 7] = from[source + 7 * columns];
    }
  }
  for (; row < rows; row++) {
    for (let column = 0; column < columns; column++) to[column * rows + row] = from[row * columns + column];
  }
  return result;
}

/** A bias's gradient sums over all axes but the last. The stock kernel transposes first. Gain: over 5x. */
function sumRows({ inputs, attrs }: KernelArguments): tf.Tensor | undefined {
  const x = inputs.x as tf.Tensor;
  const { axis, keepDims } = attrs as unknown as tf.SumAttrs;
  const axes = tf.util.parseAxisParam(axis, x.shape);
  const leavesLastAxis = axes.length === x.rank - 1 && axes.every((value, index) => value === index);
  if (x.dtype !== 'float32' || x.rank < 2 || x.size === 0 || keepDims || !leavesLastAxis) return undefined;

  const columns = x.shape[x.rank - 1];
  const result = allocate([columns]);
  const from = view(x);
  const sums = view(result).fill(0);
  let start = 0;
  // Four rows a pass gains 2x. Rounding after each keeps the sum that one row a pass would give.
  for (; start + 4 * columns <= from.length; start += 4 * columns) {
    for (let column = 0, at = start; column < columns; column++, at++) {
      const withTwo = Math.fround(Math.fround(sums[column] + from[at]) + from[at + columns]);
      sums[column] = Math.fround(withTwo + from[at + 2 * columns]) + from[at + 3 * columns];
    }
  }
  for (; start < from.length; start += columns) {
    for (let column = 0; column < columns; column++) sums[column] += from[start + column];
  }
  return result;
}

/**
 * One product gives what each output pixel sends back to its patch, and the patches are then added up.
 * Gain: 6x.
 */
function convolutionInputGradient({ inputs, attrs }: KernelArguments): tf.Tensor | undefined {
  const { dy, filter } = inputs as Record<string, tf.Tensor4D>;
  const { inputShape, strides, pad, dataFormat, dimRoundingMode } =
    attrs as unknown as tf.Conv2DBackpropInputAttrs;
  if (dataFormat !== 'NHWC') return undefined;
  const info = tf.backend_util.computeConv2DInfo(inputShape, filter.shape, strides, 1, pad, dimRoundingMode);
  const { inHeight, inWidth, inChannels, filterHeight, filterWidth, padInfo } = info;

  const asMatrix = (tensor: tf.Tensor): tf.Tensor => tf.reshape(tensor, [-1, info.outChannels]);
  const product = tf.matMul(asMatrix(dy), asMatrix(filter), false, true);
  const result = allocate(inputShape);
  const patches = view(product);
  const sums = view(result).fill(0);
  const rowLength = filterWidth * inChannels;
  let from = 0;
  for (let image = 0; image < info.batchSize; image++) {
    for (let outY = 0; outY < info.outHeight; outY++) {
      for (let outX = 0; outX < info.outWidth; outX++) {
        const top = outY * info.strideHeight - padInfo.top;
        const left = outX * info.strideWidth - padInfo.left;
        // Only this part of each row of the patch lies inside the image.
        const first = Math.max(0, -left) * inChannels;
        const end = Math.min(filterWidth, inWidth - left) * inChannels;
        for (let y = top; y < top + filterHeight; y++, from += rowLength) {
          if (y < 0 || y >= inHeight) continue;
          const to = ((image * inHeight + y) * inWidth + left) * inChannels;
          for (let i = first; i < end; i++) sums[to + i] += patches[from + i];
        }
      }
    }
  }
  return result;
}

/** The filter's gradient is itself a convolution: of the input by `dy`, with batch and channels swapped. */
function convolutionFilterGradient({ inputs, attrs }: KernelArguments): tf.Tensor {
  const { x, dy } = inputs as Record<string, tf.Tensor4D>;
  const { filterShape, strides, pad, dataFormat, dimRoundingMode } =
    attrs as unknown as tf.Conv2DBackpropFilterAttrs;
  if (dataFormat !== 'NHWC') throw new Error('Convolutions on the WASM backend must have channels last.');
  const { padInfo, strideHeight, strideWidth } = tf.backend_util.computeConv2DInfo(
    x.shape,
    filterShape,
    strides,
    1,
    pad,
    dimRoundingMode,
  );
  const padding: tf.backend_util.ExplicitPadding = [
    [0, 0],
    [padInfo.top, padInfo.bottom],
    [padInfo.left, padInfo.right],
    [0, 0],
  ];
  const images = tf.transpose(x, [3, 1, 2, 0]);
  const weights = tf.transpose(dy, [1, 2, 0, 3]);
  const gradient = tf.conv2d(images, weights, 1, padding, 'NHWC', [strideHeight, strideWidth]);
  // A stride that does not divide the image leaves spare rows and columns.
  return tf.slice(tf.transpose(gradient, [1, 2, 0, 3]), [0, 0, 0, 0], filterShape);
}
