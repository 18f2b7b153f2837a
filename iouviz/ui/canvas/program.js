/** Runs the formulas that Python traced (iouviz/tracing.py), and fills their values into text. */

/** @typedef {(inputs: number[]) => number[]} Program */

const infix = (sign) => (a, b) => `${a} ${sign} ${b}`;
const test = (sign) => (a, b) => `${a} ${sign} ${b} ? 1 : 0`;
const math = (name) => (...operands) => `Math.${name}(${operands})`;

const OPERATIONS = {
  add: infix("+"),
  subtract: infix("-"),
  multiply: infix("*"),
  divide: infix("/"),
  negative: (a) => `-${a}`,
  absolute: math("abs"),
  square: (a) => `${a} * ${a}`,
  sqrt: math("sqrt"),
  exp: math("exp"),
  sin: math("sin"),
  cos: math("cos"),
  arctan: math("atan"),
  floor: math("floor"),
  minimum: math("min"),
  maximum: math("max"),
  equal: test("==="),
  not_equal: test("!=="),
  less: test("<"),
  less_equal: test("<="),
  greater: test(">"),
  greater_equal: test(">="),
  bitwise_and: infix("&"),
  bitwise_or: infix("|"),
  where: (condition, a, b) => `${condition} ? ${a} : ${b}`,
};

/**
 * One function for the nodes that `outputs` depend on. It returns their values in the same order.
 * @param {Array<[string, ...any]>} nodes
 * @param {number[]} outputs
 * @returns {Program}
 */
export function compile(nodes, outputs) {
  const needed = new Set(outputs);
  const lines = [];
  for (let index = nodes.length - 1; index >= 0; index--) {
    if (!needed.has(index)) continue;
    const [operation, ...operands] = nodes[index];
    let expression;
    if (operation === "input") expression = `inputs[${Number(operands[0])}]`;
    else if (operation === "constant") expression = Number(operands[0].replace("inf", "Infinity"));
    else {
      operands.forEach((operand) => needed.add(operand));
      expression = OPERATIONS[operation](...operands.map((operand) => `v${Number(operand)}`));
    }
    lines.push(`const v${index} = ${expression};`);
  }
  return new Function("inputs", `${lines.reverse().join("\n")}\nreturn [${outputs.map((index) => `v${index}`)}];`);
}

const LARGE = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });
const SMALL = new Intl.NumberFormat("en", { maximumSignificantDigits: 2 });

/** @param {number} value @param {number | "px"} style decimals, or "px" for a length or area */
export function formatNumber(value, style) {
  const text = style === "px" ? (Math.abs(value) < 1 ? SMALL : LARGE).format(value) : value.toFixed(style);
  return text.replace(/^-(?=[0.]*$)/, "").replace("-", "−");
}

/**
 * A function that writes values into the slots under `root`: `data-value` shows one, `data-when` and `data-unless`
 * show or hide an element. A value called `x_decimals` sets the decimals of `x`.
 * @param {ParentNode} root
 * @returns {(values: Record<string, number>) => void}
 */
export function slotsOf(root) {
  const numbers = [...root.querySelectorAll("[data-value]")];
  const conditions = [...root.querySelectorAll("[data-when], [data-unless]")];
  return (values) => {
    for (const slot of numbers) {
      const { value: name, style } = slot.dataset;
      const text = formatNumber(values[name], style === "px" ? style : Number(style || (values[`${name}_decimals`] ?? 3)));
      if (slot.textContent.length !== text.length) slot.style.setProperty("--letters", text.length);
      if (slot.textContent !== text) slot.textContent = text;
    }
    for (const element of conditions) {
      const { when, unless } = element.dataset;
      element.toggleAttribute("hidden", when ? !values[when] : Boolean(values[unless]));
    }
  };
}
