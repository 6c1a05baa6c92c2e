import { wholeNumber } from '../../core/checks.js';
import { box } from '../../space/variables.js';
import { checkLength, createProblemMachine, type ProblemEntry } from '../problem.js';
import { drawOptimum } from './draws.js';
import { FUNCTIONS, Instance } from './functions.js';
import { Steps } from './steps.js';

const USUAL_VARIABLES = 10;
/** Drawing a rotation takes cubic time: about a second at this size. */
const MOST_VARIABLES = 1000;
/** These two draw the same numbers as the function before them. */
const TWINS = [4, 18];

export const BBOB: readonly ProblemEntry[] = FUNCTIONS.map(([summary, recipeOf], index) => {
  const id = index + 1;
  const name = `bbob/f${id}`;
  return {
    name,
    suite: 'bbob',
    summary,
    variables: USUAL_VARIABLES,
    objectives: 1,
    options: ['seed', 'variables'],
    load({ variables = USUAL_VARIABLES, seed: instance = 1 }) {
      const size = wholeNumber('variables', variables, 2, MOST_VARIABLES);
      const seed = (TWINS.includes(id) ? id - 1 : id) + 10_000 * instance;
      const make = new Steps(size, createProblemMachine(name));
      const { solution, steps, measure } = recipeOf(new Instance(make, seed), make);
      const optimum = drawOptimum(seed);
      const { vector } = make;
      return {
        name,
        space: box(size, -5, 5),
        objectives: 1,
        evaluate(x) {
          checkLength(name, x, size);
          vector.set(x);
          for (const step of steps) step();
          return measure() + optimum;
        },
        optimum,
        solution,
        instance: `instance ${instance}, ${size} variables`,
      };
    },
  };
});
