// What TF.js's WASM backend lacks for training a CNN: one gradient is missing, and two are very slow.
import * as tf from '@tensorflow/tfjs';
import type { BackendWasm } from '@tensorflow/tfjs-backend-wasm';

type KernelArguments = Parameters<tf.KernelFunc>[0];

export function tuneWasmKernels(): void {
  replaceKernel(tf.BatchMatMul, matMul);
  replaceKernel(tf.Conv2DBackpropInput, convolutionInputGradient);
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

/** A dense layer's gradients ask for transposed products, which take the stock kernel off its SIMD path. Gain: 1.5x of PPO's loop. */
function matMul({ inputs, attrs }: KernelArguments): tf.Tensor | undefined {
  const { a, b } = inputs as Record<string, tf.Tensor>;
  const { transposeA, transposeB } = attrs as unknown as tf.BatchMatMulAttrs;
  if (!transposeA && !transposeB) return undefined;
  const transpose = (x: tf.Tensor): tf.Tensor =>
    tf.transpose(x, [...Array(x.rank - 2).keys(), x.rank - 1, x.rank - 2]);
  return tf.matMul(transposeA ? transpose(a) : a, transposeB ? transpose(b) : b);
}

/**
 * One product gives what each output pixel sends back to its patch, and the patches are then added up.
 * Gain: 6x, for 256 images of 11x11x8 through 16 filters of 3x3.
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
