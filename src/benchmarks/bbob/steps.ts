// The steps that BBOB's functions are made of. Each changes, or measures, one working vector.
import type { Handle } from '../../kernels/memory.js';
import { SPARE, storePanels } from '../blocks.js';
import type { ProblemMachine } from '../problem.js';

export type Step = () => void;
export type Measure = () => number;

export class Steps {
  private readonly z: Handle;
  private readonly spare: Handle;
  private readonly logs: Handle;
  private readonly single: Handle;

  constructor(
    readonly size: number,
    private readonly machine: ProblemMachine,
  ) {
    const row = () => machine.memory.allocate((size + SPARE) * 8);
    this.z = row();
    this.spare = row();
    this.logs = row();
    this.single = row();
  }

  /** The working vector. The view lasts until the next step is made. */
  get vector(): Float64Array {
    return this.machine.memory.numbers(this.z, this.size);
  }

  /** A number for each position t = i/(n − 1). */
  ramp(at: (t: number) => number, length = this.size): Float64Array {
    return Float64Array.from({ length }, (_, i) => at(i / (length - 1)));
  }

  /** From 1 to `last`, evenly in the logarithm. */
  powers(last: number, length = this.size): Float64Array {
    return this.ramp((t) => this.machine.kernels.pow(last, t), length);
  }

  subtract(values: Float64Array): Step {
    const stored = this.store(values);
    return () => this.machine.kernels.shifted(this.z, this.z, stored, this.size);
  }

  add(value: number): Step {
    return this.subtract(this.ramp(() => -value));
  }

  multiply(factors: Float64Array | number): Step {
    const stored = this.store(typeof factors === 'number' ? this.ramp(() => factors) : factors);
    return () => this.machine.kernels.stretch(this.z, stored, this.size);
  }

  /** Λ^α */
  condition(alpha: number): Step {
    return this.multiply(this.powers(Math.sqrt(alpha)));
  }

  rotate(columns: readonly Float64Array[]): Step {
    const { size, z, spare, machine } = this;
    const rowMajor = new Float64Array(size * size).map(
      (_, at) => columns[at % size][Math.floor(at / size)],
    );
    const matrix = storePanels(rowMajor, machine);
    return () => {
      machine.memory.f64.copyWithin(spare >>> 3, z >>> 3, (z >>> 3) + size);
      machine.kernels.rotate(z, spare, matrix, size);
    };
  }

  /** T_osz */
  oscillate(): Step {
    return () => this.machine.kernels.oscillate(this.z, this.logs, this.spare, this.size);
  }

  /** T_osz of one number. */
  oscillated(value: number): number {
    const { kernels, memory } = this.machine;
    memory.f64[this.single >>> 3] = value;
    kernels.oscillate(this.single, this.logs, this.spare, 1);
    return memory.f64[this.single >>> 3];
  }

  /** T_asy^β */
  skew(beta: number): Step {
    const slopes = this.store(this.ramp((t) => beta * t));
    return () => {
      this.machine.kernels.logarithms(this.logs, this.z, this.size);
      this.machine.kernels.skew(this.z, this.logs, slopes, this.size);
    };
  }

  /** Replaces each entry, from the last to the first. `z` is the vector as it then is. */
  each(rule: (value: number, i: number, z: Float64Array) => number): Step {
    const read = this.measure((z) => {
      for (let i = z.length - 1; i >= 0; i--) z[i] = rule(z[i], i, z);
      return 0;
    });
    return () => void read();
  }

  measure(formula: (z: Float64Array) => number): Measure {
    let view: Float64Array | undefined;
    return () => {
      view ??= this.vector;
      return formula(view);
    };
  }

  /** Σ term(z_i, i), over all but the last `short` entries. */
  sum(term: (value: number, i: number, z: Float64Array) => number, short = 0): Measure {
    return this.measure((z) => {
      let sum = 0;
      for (let i = 0; i < z.length - short; i++) sum += term(z[i], i, z);
      return sum;
    });
  }

  base(name: 'sphere' | 'rastrigin' | 'rosenbrock' | 'ripples'): Measure {
    const { z, spare, size } = this;
    const { kernels } = this.machine;
    const ripples = () => kernels.ripples(z, spare, size);
    if (name === 'ripples') return ripples;
    if (name === 'rastrigin') return () => kernels.rastrigin(z, ripples(), size);
    const kernel = kernels[name];
    return () => kernel(z, size);
  }

  /** Σ weights_i · (z_i − centre_i)² */
  squares(weights: Float64Array, centre: Float64Array = new Float64Array(this.size)): Measure {
    const { kernels } = this.machine;
    const [storedWeights, storedCentre] = [this.store(weights), this.store(centre)];
    return () => {
      kernels.shifted(this.spare, this.z, storedCentre, this.size);
      return kernels.weightedSphere(this.spare, storedWeights, this.size);
    };
  }

  private store(values: Float64Array): Handle {
    return this.machine.memory.store(values, SPARE);
  }
}
