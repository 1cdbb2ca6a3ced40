"""Rewrites source so that a watcher sees each call and each arithmetic operation.

`np.exp(x) ** 2` becomes `watcher.operator("pow")(watcher.callee(np.exp)(x), 2)`.
"""

import ast

WATCHER, TARGET, INDEX = "_pycc_watcher", "_pycc_target", "_pycc_index"

# By their names in `operator`. The others are exact, and cannot make an int longer.
OPERATORS: dict[type[ast.AST], str] = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.MatMult: "matmul",
    ast.Div: "truediv",
    ast.FloorDiv: "floordiv",
    ast.Mod: "mod",
    ast.Pow: "pow",
    ast.LShift: "lshift",
    ast.BitAnd: "and",
    ast.BitOr: "or",
    ast.BitXor: "xor",
    ast.USub: "neg",
}


def member(name: str) -> ast.expr:
    return ast.Attribute(ast.Name(WATCHER, ast.Load()), name, ast.Load())


def shown(method: str, value: ast.expr) -> ast.expr:
    return ast.Call(member(method), [value], [])


def operation(name: str, *operands: ast.expr) -> ast.expr:
    return ast.Call(shown("operator", ast.Constant(name)), list(operands), [])


def remembered(name: str, value: ast.expr) -> tuple[ast.expr, ast.expr]:
    """An expression that evaluates a value, and one that has it again afterwards."""
    return ast.NamedExpr(ast.Name(name, ast.Store()), value), ast.Name(name, ast.Load())


def read_and_written(target: ast.expr) -> tuple[ast.expr, ast.expr]:
    """The two uses of the target of `+=`, which evaluate its parts only once."""
    if isinstance(target, ast.Subscript):
        first, again = remembered(TARGET, target.value)
        index, same = remembered(INDEX, ast.Subscript(member("index"), target.slice, ast.Load()))
        return ast.Subscript(first, index, ast.Load()), ast.Subscript(again, same, ast.Store())
    if isinstance(target, ast.Attribute):
        (first, again), name = remembered(TARGET, target.value), target.attr
        return ast.Attribute(first, name, ast.Load()), ast.Attribute(again, name, ast.Store())
    assert isinstance(target, ast.Name)
    return ast.Name(target.id, ast.Load()), target


class Instrumenter(ast.NodeTransformer):
    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        node.func = shown("callee", node.func)
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        name = OPERATORS.get(type(node.op))
        return operation(name, node.left, node.right) if name else node

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.expr:
        self.generic_visit(node)
        name = OPERATORS.get(type(node.op))
        return operation(name, node.operand) if name else node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.stmt:
        self.generic_visit(node)
        if name := OPERATORS.get(type(node.op)):
            read, written = read_and_written(node.target)
            return ast.Assign([written], operation(f"i{name}", read, node.value))
        return node

    def visit_Assign(self, node: ast.Assign) -> ast.stmt:
        self.generic_visit(node)
        if all(isinstance(target, ast.Subscript) for target in node.targets):
            node.value = shown("stored", node.value)
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        if isinstance(node.ops[-1], ast.In | ast.NotIn | ast.Eq | ast.NotEq):
            node.comparators[-1] = shown("compared", node.comparators[-1])
        return node

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        self.generic_visit(node)
        if node.attr in ("strides", "flags"):
            node.value = shown("inspected", node.value)
        return node

    def visit_match_case(self, node: ast.match_case) -> ast.match_case:
        """The `-1` of a pattern is not an operation."""
        pattern, node.pattern = node.pattern, ast.MatchAs()
        self.generic_visit(node)
        node.pattern = pattern
        return node


def instrumented(tree: ast.Module) -> ast.Module:
    rewritten: ast.Module = Instrumenter().visit(tree)
    return ast.fix_missing_locations(rewritten)
