import * as tf from '@tensorflow/tfjs';
import { CENTERED_SIDE, Centering } from '../deep/planes.js';

/** The first layer of a 'centered' network. It has no weights, and nothing before it needs a gradient. */
export class CenterOnPacman extends tf.layers.Layer {
  static readonly className = 'CenterOnPacman';
  private readonly planeNames: string[];
  private centering?: Centering;

  constructor(config: { name: string; planeNames: string[] }) {
    super(config);
    this.planeNames = config.planeNames;
  }

  override computeOutputShape([batch]: tf.Shape): tf.Shape {
    return [batch, CENTERED_SIDE, CENTERED_SIDE, this.planeNames.length];
  }

  override call(inputs: tf.Tensor | tf.Tensor[]): tf.Tensor {
    const [grids] = [inputs].flat();
    const [count, ...shape] = grids.shape;
    const centering = (this.centering ??= new Centering(shape, this.planeNames));
    const squares = tf.buffer(this.computeOutputShape([count]) as number[]);
    const [values, gridSize, squareSize] = [grids.dataSync(), grids.size / count, squares.size / count];
    const list = new Int32Array(gridSize);
    for (let row = 0; row < count; row++) {
      let end = 0;
      for (let place = 0; place < gridSize; place++) if (values[row * gridSize + place]) list[end++] = place;
      for (const place of list.subarray(0, centering.apply(list, 0, end, 1)))
        squares.values[row * squareSize + place] = 1;
    }
    return squares.toTensor();
  }

  override getConfig(): tf.serialization.ConfigDict {
    return { ...super.getConfig(), planeNames: this.planeNames };
  }
}

tf.serialization.registerClass(CenterOnPacman);
