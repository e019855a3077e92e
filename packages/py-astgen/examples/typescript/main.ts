// py-astgen schema typescript -o python_ast.ts
// tsc --strict --module commonjs main.ts && node main.js | py-astgen render
import type { Expr } from "./python_ast";

const name = (id: string): Expr => ({ _type: "Name", id });

const call = (id: string, value: number): Expr => ({
  _type: "Call",
  func: name(id),
  args: [{ _type: "Constant", value: { _type: "IntLit", value } }],
});

const tree: Expr = {
  _type: "IfExp",
  test: { _type: "Compare", left: name("a"), ops: [{ _type: "Gt" }], comparators: [name("b")] },
  body: call("some_function", 100),
  orelse: call("some_other_function", 50),
};

console.log(JSON.stringify(tree));
