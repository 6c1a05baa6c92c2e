// Compiles the `where` rule of a study's text. Only arithmetic on its variables can be written.
import { type AnyNode, type BinaryExpression, parse } from 'acorn';
import { didYouMean, invalid, show } from '../../core/errors.js';
import type { Space } from '../../space/space.js';

type Point = Record<string, unknown>;
type Compiled = (point: Point) => unknown;

const WORDS: Readonly<Record<string, string>> = {
  and: '&&',
  or: '||',
  '^': '**',
  '≤': '<=',
  '≥': '>=',
  '=': '==',
};

const ARITHMETIC = new Map<string, (a: number, b: number) => number>([
  ['+', (a, b) => a + b],
  ['-', (a, b) => a - b],
  ['*', (a, b) => a * b],
  ['/', (a, b) => a / b],
  ['%', (a, b) => a % b],
  ['**', (a, b) => a ** b],
]);

/** So that 0.1 + 0.2 <= 0.3 holds. */
const same = (a: number, b: number) =>
  a === b || (Math.abs(a - b) <= 4 * Number.EPSILON * Math.abs(b) && Number.isFinite(b));
const COMPARISONS = new Map<string, (a: number, b: number) => boolean>([
  ['<', (a, b) => a < b && !same(a, b)],
  ['<=', (a, b) => a < b || same(a, b)],
  ['>', (a, b) => a > b && !same(a, b)],
  ['>=', (a, b) => a > b || same(a, b)],
  ['==', same],
  ['!=', (a, b) => !same(a, b)],
]);

const each = (f: (value: number) => number) => (values: number[]) => f(values[0]);
const FUNCTIONS = new Map<string, (values: number[]) => number>([
  ['sum', (values) => values.reduce((sum, value) => sum + value, 0)],
  ['min', (values) => values.reduce((least, value) => Math.min(least, value))],
  ['max', (values) => values.reduce((most, value) => Math.max(most, value))],
  ...(
    ['abs', 'sqrt', 'floor', 'ceil', 'round', 'exp', 'log', 'log10', 'sin', 'cos', 'tan'] as const
  ).map((name) => [name, each(Math[name])] as const),
]);

const numbersIn = (value: unknown): number[] =>
  typeof value === 'object' ? Object.values(value ?? {}) : [value as number];
const operatorOf = (node: BinaryExpression) => node.operator.slice(0, 2);
const isComparison = (node: AnyNode): node is BinaryExpression =>
  node.type === 'BinaryExpression' && COMPARISONS.has(operatorOf(node));

class Compiler {
  private readonly columns;
  private readonly variables: string[];

  constructor(
    private readonly text: string,
    private readonly source: string,
    space: Space,
  ) {
    this.columns = new Map(space.columns().map((column) => [column.name, column]));
    this.variables = [...new Set([...this.columns.values()].map(({ variable }) => variable))];
  }

  refuse(problem: string): never {
    throw invalid('where', this.text, problem);
  }

  /** A node that is true or false. */
  condition(node: AnyNode): Compiled {
    if (node.type === 'ParenthesizedExpression') return this.condition(node.expression);
    if (isComparison(node)) return this.comparison(node);
    if (node.type === 'UnaryExpression' && node.operator === '!') {
      const inner = this.condition(node.argument);
      return (point) => !inner(point);
    }
    if (node.type === 'LogicalExpression' && node.operator !== '??') {
      const [left, right] = [this.condition(node.left), this.condition(node.right)];
      return node.operator === '&&'
        ? (point) => left(point) && right(point)
        : (point) => left(point) || right(point);
    }
    if (this.choicesOf(node)?.every((choice) => typeof choice === 'boolean'))
      return this.value(node);
    return this.refuse(
      `${this.textOf(node)} is neither true nor false. Compare it, as in a + b <= 10.`,
    );
  }

  private comparison(node: BinaryExpression): Compiled {
    const compare = COMPARISONS.get(operatorOf(node)) as (a: unknown, b: unknown) => boolean;
    // 0 < a < 5 means both comparisons.
    const before = isComparison(node.left) ? this.comparison(node.left) : undefined;
    const sides = [isComparison(node.left) ? node.left.right : node.left, node.right];
    for (const [side, other] of [sides, sides.toReversed()]) {
      const choices = this.choicesOf(side);
      if (
        !choices ||
        other.type !== 'Literal' ||
        typeof other.value !== 'string' ||
        choices.includes(other.value)
      )
        continue;
      this.refuse(
        `${this.textOf(side)} is never ${show(other.value)}.${didYouMean(other.value, choices.map(String))}`,
      );
    }
    const [left, right] = sides.map((side) => this.value(side));
    const inputs = this.variablesIn(sides);
    // A comparison with an inactive variable in it does not apply.
    return (point) =>
      (before?.(point) ?? true) &&
      (inputs.some((name) => point[name] === undefined) || compare(left(point), right(point)));
  }

  private value(node: AnyNode, many = false): Compiled {
    if (node.type === 'ParenthesizedExpression') return this.value(node.expression, many);
    if (node.type === 'Literal' && !node.regex && !node.bigint) return () => node.value;
    if (node.type === 'Identifier' || node.type === 'MemberExpression')
      return this.variable(node, many);
    if (node.type === 'UnaryExpression' && (node.operator === '-' || node.operator === '+')) {
      const [sign, inner] = [node.operator === '-' ? -1 : 1, this.value(node.argument)];
      return (point) => sign * (inner(point) as number);
    }
    const operate = node.type === 'BinaryExpression' && ARITHMETIC.get(node.operator);
    if (operate) {
      const [left, right] = [this.value(node.left), this.value(node.right)];
      return (point) => operate(left(point) as number, right(point) as number);
    }
    const name = node.type === 'CallExpression' ? this.textOf(node.callee) : '';
    const call = FUNCTIONS.get(name);
    const gathers = ['sum', 'min', 'max'].includes(name);
    if (
      node.type === 'CallExpression' &&
      call &&
      (gathers ? node.arguments.length > 0 : node.arguments.length === 1)
    ) {
      const values = node.arguments.map((argument) => this.value(argument, gathers));
      return (point) => call(values.flatMap((value) => numbersIn(value(point))));
    }
    return this.refuse(
      `${this.textOf(node)} cannot stand there. Use variables, numbers, + - * / % ^, and ${[...FUNCTIONS.keys()].join(', ')}.`,
    );
  }

  private variable(node: AnyNode, many: boolean): Compiled {
    const name = this.textOf(node).replace(/\s/g, '');
    const column = this.columns.get(name);
    if (column?.path) {
      const key = column.path.replace(/^\.|^\[|\]$/g, '');
      return (point) => (point[column.variable] as Point)[key];
    }
    if (column || (many && this.variables.includes(name))) return (point) => point[name];
    if (name === 'pi') return () => Math.PI;
    if (this.variables.includes(name))
      return this.refuse(`${name} is several numbers. Name one, or use sum, min or max.`);
    return this.refuse(
      `there is no variable ${name}.${didYouMean(name, this.variables)} A rule on metrics belongs in constraints.`,
    );
  }

  private variablesIn(nodes: readonly AnyNode[]): string[] {
    const words = nodes.flatMap(
      (node) =>
        this.textOf(node)
          .replace(/"[^"]*"|'[^']*'|\.\w+/g, '')
          .match(/[\p{L}\d_$]+/gu) ?? [],
    );
    return words.filter((word) => this.variables.includes(word));
  }

  private choicesOf(node: AnyNode) {
    return this.columns.get(this.textOf(node))?.choices;
  }

  private textOf({ start, end }: AnyNode): string {
    return this.source.slice(start, end);
  }
}

function compile(text: unknown, space: Space): Compiled {
  if (typeof text !== 'string')
    throw invalid('where', text, 'it must be text, such as "a + b <= 10", or a list of such.');
  const source = text
    .replace(/"[^"]*"|'[^']*'|\b(and|or)\b|[\^≤≥]|[<>!=]?=+/g, (token) => WORDS[token] ?? token)
    .replace(/\bnot\b\s*/g, '!');
  const compiler = new Compiler(text, source, space);
  let body: AnyNode[];
  try {
    body = parse(source, { ecmaVersion: 2020, preserveParens: true }).body;
  } catch (error) {
    const hint = /-\s*\w+\s*\*\*/.test(source) ? ' Write -(a^2) or (-a)^2.' : '';
    return compiler.refuse(`it cannot be read: ${(error as Error).message}.${hint}`);
  }
  if (body.length === 1 && body[0].type === 'ExpressionStatement')
    return compiler.condition(body[0].expression);
  return compiler.refuse('it must be one expression. For several, write a list.');
}

/** One rule, or a list of rules that must all hold. */
export function whereOf(given: unknown, space: Space): (point: unknown) => boolean {
  const texts = [given].flat();
  const rules = texts.map((text) => compile(text, space));
  const rule = (point: unknown) => rules.every((holds) => holds(point as Point));
  return Object.assign(rule, { toString: () => texts.join(' and ') });
}
