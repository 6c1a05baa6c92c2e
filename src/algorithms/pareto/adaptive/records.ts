/** What a record keeps of its weight at each result. */
const MEMORY = 0.998;

/** How often each of several choices was used and won, fading with age. */
export interface Records {
  readonly uses: Float64Array;
  readonly wins: Float64Array;
}

export function createRecords(choices: number): Records {
  return { uses: new Float64Array(choices), wins: new Float64Array(choices) };
}

export function noteResult({ uses, wins }: Records, choice: number, won: boolean): void {
  for (let k = 0; k < uses.length; k++) {
    uses[k] *= MEMORY;
    wins[k] *= MEMORY;
  }
  uses[choice]++;
  wins[choice] += Number(won);
}

/** A choice's rate of wins, as a share of the sum of all the rates. */
export function shareOf({ uses, wins }: Records, choice: number): number {
  let total = 0;
  for (let k = 0; k < uses.length; k++) total += (wins[k] + 0.01) / (uses[k] + 1);
  return (wins[choice] + 0.01) / (uses[choice] + 1) / total;
}
