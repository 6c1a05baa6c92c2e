// V8 builds a v128 constant from two integers with four instructions, and its newer versions do so
// at every use, even inside a loop. This step makes each constant a mutable global, which V8 cannot
// fold, and has a loop read the ones it needs into locals before it starts.
// It works on the flat text that AssemblyScript writes, where each level is indented by one space.

/** Zero is left alone, since one instruction makes it. */
const CONSTANT = /v128\.const i32x4(?! (?:0x00000000 ?){4}).*/g;
const FUNCTION = /^( \(func .*\n)([\s\S]*?^ \)$)/gm;
const OUTERMOST_LOOP = /^( +)loop\b[\s\S]*?^\1end$/gm;

const distinctConstants = (code) => [...new Set(code.match(CONSTANT))];

/** The text of a module that computes the same, with its vector constants held in globals. */
export function poolVectorConstants(text) {
  const constants = distinctConstants(text);
  const nameOf = (constant) => `$vector${constants.indexOf(constant)}`;

  const readBeforehand = (loop) => [
    ...distinctConstants(loop).map((c) => `global.get ${nameOf(c)} local.set ${nameOf(c)}`),
    loop.replace(CONSTANT, (c) => `local.get ${nameOf(c)}`),
  ];
  const rewrite = (_, signature, body) => {
    const locals = distinctConstants(body).map((c) => `(local ${nameOf(c)} v128)\n`);
    const code = body
      .replace(OUTERMOST_LOOP, (loop) => readBeforehand(loop).join('\n'))
      .replace(CONSTANT, (c) => `global.get ${nameOf(c)}`);
    return signature + locals.join('') + code;
  };

  const rewritten = text.replace(FUNCTION, rewrite);
  if (!rewritten.includes('local.get $vector')) {
    throw new Error("No loop with a vector constant was found. Has AssemblyScript's text changed?");
  }
  const globals = constants.map((c) => `(global ${nameOf(c)} (mut v128) (${c}))\n`);
  return rewritten.replace(/\)\s*$/, () => `${globals.join('')})`);
}
