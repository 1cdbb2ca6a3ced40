"""Further rules, in the notation of grammar.py, for programs with containers and other objects.

`ints`, `rows`, `vectors` and `nodes` are lists: of ints, of `ints`, of F1 and of `node`. A `table`
maps ints to ints, and `groups` maps strings to `ints`. `keys` is a set, and `queue` a deque. A
`stream` is an iterator over ints, an `action` a function of one, and a `source` makes a stream.

Nothing makes a reference cycle, or depends on the order of a set.
"""

CONTAINERS = "ints rows vectors nodes node table groups keys queue"
LISTS = "ints rows vectors nodes"

THEMES = [
    "int ints ints ints",
    "int ints rows rows",
    "int F0 F1 F1 vectors vectors",
    "int ints table table groups keys",
    "int ints F1 node node nodes",
    "int ints queue queue table",
    f"int F1 {CONTAINERS}",
]

PREAMBLE = """
import bisect, heapq, itertools
from collections import Counter, OrderedDict, defaultdict, deque


class Node:
    def __init__(self, value, items, data, next=None):
        self.value, self.items, self.data, self.next = value, items, data, next

    def __repr__(self):
        return f"Node({self.value}, {self.items}, {float(self.data.sum())}, {self.next})"

    def __lt__(self, other):
        return self.value < other.value

    def __iter__(self):
        yield from self.items
        if self.next is not None:
            yield from self.next

    def exchange(self, items):
        old, self.items = self.items, items
        return old


class Twice(Node):
    def exchange(self, items):
        return super().exchange(items) * 2


def drained(items):
    while items:
        yield items.pop()
"""

LEAVES = {
    "ints": "3 [{int}, {int}, {int}] | 3 list(range({size})) | 2 [int(j) for j in {I1!v}] | 1 []",
    "rows": "2 [{ints}, {ints}] | 2 [[j] * 3 for j in range({size})] | 1 [{ints}] * 3 | 1 []",
    "vectors": "3 [{F1}, {F1}] | 2 [{F1} * j for j in range(4)] | 1 []",
    "nodes": "2 [{node}, {node}] | 2 [Node(j, [j], {F1}) for j in range(4)] | 1 []",
    "node": "3 Node({int}, {ints}, {F1}) | 1 Twice({int}, {ints}, {F1})",
    "table": "2 {{0: {int}, 1: 5, {index}: 2}} | 3 {{j: j for j in range({size})}} | 1 {{}}",
    "groups": "2 {{'0': {ints}, '1': {ints}}} | 2 {{str(j): [j] for j in range(3)}} | 1 {{}}",
    "keys": "2 {{0, 1, {int}}} | 2 set({ints}) | 1 set()",
    "queue": "3 deque({ints}) | 1 deque({ints}, 3) | 1 deque()",
    "stream": "2 iter({ints}) | 1 drained({ints}) | 1 iter({range})",
    "name": "3 str({index}) | 1 '0' | 1 '1'",
    "error": "3 Exception | 1 (LookupError, ValueError, ArithmeticError, StopIteration)",
}

EXPRESSIONS = {
    "int": """
        14 {ints!v}[{index}] | 3 {ints}[{index}] | 4 len({ints}) | 4 {ints!v}.pop()
        1 {ints!v}.pop({index}) | 1 {ints}.count({int}) | 1 {ints}.index({int}) | 1 max({ints})
        2 sum(j % 97 for j in {stream}) | 1 min({stream}, key=lambda k: k % 5, default={int})
        1 heapq.heappop({ints!v}) | 1 bisect.bisect({ints}, {int}) | 8 {rows!v}[{index}][{index}]
        6 {table!v}[{index}] | 5 {table!v}.get({int}, {int}) | 3 {table!v}.pop({index}, {int})
        2 {table!v}.setdefault({int}, {int}) | 3 len({keys!v}) | 4 {queue!v}.popleft()
        3 {queue!v}[{index}] | 6 {node!v}.value | 4 {nodes!v}[{index}].value
        6 next({stream!v}, {int}) | 2 next({stream!v}) | 1 next({stream}, 0)
        12 {action!v}({int})""",
    "bool": """
        2 {int} in {ints} | 2 {int} in {table!v} | 2 {int} in {keys!v} | 1 {name} in {groups!v}
        1 {ints} {compare} {ints} | 2 {ints!v} is {ints!v} | 1 {rows!v} == {rows} | 1 bool({ints!v})
        1 {table!v} == {table} | 1 {keys!v} {compare} {keys} | 2 {node!v}.next is None
        1 {node!v} is {node!v} | 1 isinstance({node!v}, Twice) | 1 bool({queue!v})""",
    "F1": """
        20 {vectors!v}[{index}] | 4 {vectors!v}.pop() | 14 {node!v}.data
        6 {nodes!v}[{index}].data""",
    CONTAINERS: "1 {T} if {test} else {T}",
    LISTS: """
        2 {T}[{slice}] | 2 {T} + {T} | 1 {T} * {small} | 1 list(reversed({T})) | 1 {T} or {T}
        1 [j for j in {T} if {test}] | 1 [*{T}, *{T}] | 1 {T}.copy()""",
    "ints": """
        2 [j ^ {int} for j in {stream}] | 2 list({stream}) | 1 sorted({T}) | 6 {rows!v}[{index}]
        1 sorted({T}, key=lambda k: k % {step}, reverse={bool}) | 2 {rows!v}.pop()
        1 [k for j in {rows!v} for k in j] | 4 {groups!v}[{name}] | 2 {groups!v}.get({name}, {T})
        2 {groups!v}.setdefault({name}, []) | 1 list({table!v}.values()) | 2 sorted({keys!v})
        4 {node!v}.items | 4 {node!v}.exchange({T}) | 1 [{int}] * {size} | 1 [{int}, {int}]
        1 heapq.nsmallest({small}, {T})""",
    "rows": """
        2 [{ints} for j in {range}] | 1 sorted({T}) | 1 [list(j) for j in zip({ints}, {stream})]
        1 list({groups!v}.values()) | 1 [list(j) for j in itertools.combinations({ints}[:4], {small})]""",
    "vectors": "2 [{F1} for j in {range}] | 2 [j + {F0} for j in {T}] | 1 sorted({T}, key=len)",
    "nodes": "2 [{node} for j in {range}] | 1 sorted({T})",
    "node": """
        3 Node({int}, {ints}, {F1}, {T}) | 1 Twice({int}, {ints}, {F1}, {T}) | 4 {nodes!v}[{index}]
        1 {nodes!v}.pop() | 1 min({nodes!v})""",
    "table": """
        2 dict(zip({stream}, {ints})) | 2 {{j % 5: j for j in {stream}}} | 1 {{**{T}, {int}: {int}}}
        1 {T}.copy() | 1 {{k: j for j, k in {T}.items() if {test}}} | 1 dict(Counter({ints}))""",
    "groups": "2 {{str(j): {ints} for j in {ints}}} | 1 {T}.copy() | 1 {{**{T}, {name}: {ints}}}",
    "keys": """
        1 {T} & {T} | 1 {T} - {T} | 1 {T} ^ {T} | 1 {T}.union({stream}) | 1 set({table!v})
        2 {{j % 7 for j in {stream}}}""",
    "queue": "1 {T} + {T} | 1 {T}.copy() | 2 deque({stream}, {size})",
    "stream": """
        3 (j ^ {int} for j in {T}) | 2 (j for j in {ints} if j % 3) | 2 iter({ints}) | 2 drained({ints})
        1 map(lambda k: k // 2, {T}) | 1 filter(None, {T}) | 1 reversed({ints}) | 2 iter({table!v})
        2 iter({queue!v}) | 3 iter({node!v}) | 6 {source!v}({size}) | 3 map({action!v}, {ints})
        1 itertools.chain({T}, {ints}) | 1 itertools.islice({T}, {small}, {size})
        1 itertools.accumulate({T}, max) | 1 (j ^ k for j, k in enumerate({T}))""",
}

# An empty line closes a block.
STATEMENTS = {
    "int": """
        2 if {test}: raise KeyError({T}) | 2 try: {T!v} = {T}; except {error}: {T!v} = {T}
        2 {action!n} = lambda k: k ^ {T} | 3 {stream!n} = {stream}
        2 def {action!n}(k):; nonlocal {T!v:a}; {T!v:a} ^= k; return {T};
        1 def {action!n}(k):; {ints!v:a}.append(k); return len({ints!v:a});
        2 def {source!n}(n):; for k in range(n):; if {test}: yield {T}; yield k;;
        1 def {source!n}(n):; kept = {ints}; yield n; yield from kept; yield from {stream};
        1 def {source!n}(n):; try:; yield {T}; yield {T};; except {error}: yield n;""",
    CONTAINERS: """
        12 {T!n} = {T} | 5 {T!v} = {T} | 2 {T!v:a}, {T!v:b} = {T!v:b}, {T!v:a}
        2 try: {T!v} = {T}; except {error}: {T!v} = {T}""",
    LISTS: """
        2 {T!v} += {T} | 2 {T!v}[{slice}] = {T} | 2 del {T!v}[{slice}] | 1 del {T!v}[{index}]
        1 {T!v}.reverse() | 1 {T!v}.clear() | 1 {T!v}.extend({T}[:5]) | 1 {T!v}.pop()
        2 {T!v:a}[{index:i}], {T!v:a}[{index:j}] = {T!v:a}[{index:j}], {T!v:a}[{index:i}]""",
    "ints": """
        8 {T!v}.append({int}) | 6 {T!v}[{index}] = {int} | 3 {T!v}[{index}] ^= {int} | 1 {T!v}.sort()
        2 {T!v}.insert({index}, {int}) | 1 {T!v}.remove({int}) | 2 heapq.heappush({T!v}, {int})
        1 heapq.heapify({T!v}) | 1 bisect.insort({T!v}, {int}) | 1 {int!n}, *{T!n} = {T}
        1 {int!v}, {int!v} = {T}[:2] | 3 {stream!n} = {stream} | 1 print({T})""",
    "rows": """
        6 {T!v}.append({ints}) | 4 {T!v}[{index}] = {ints} | 6 {T!v}[{index}][{index}] = {int}
        4 {T!v}[{index}].append({int}) | 1 {T!v}.sort(key=len) | 1 {T!v}[{index}] += {ints}[:3]
        1 heapq.heappush({T!v}, {ints})""",
    "vectors": """
        6 {T!v}.append({F1}) | 4 {T!v}[{index}] = {F1} | 6 {T!v}[{index}][{index}] = {F0}
        4 {T!v}[{index}] += {F1} | 3 {T!v}[{index}][:] = {F1} | 1 {T!v}.insert({index}, {F1})""",
    "nodes": """
        6 {T!v}.append({node}) | 3 {T!v}[{index}] = {node} | 4 {T!v}[{index}].value = {int}
        1 {T!v}.sort() | 2 heapq.heappush({T!v}, {node})""",
    "node": """
        5 {T!v}.value = {int} | 3 {T!v}.items = {ints} | 3 {T!v}.items.append({int})
        3 {T!v}.data = {F1} | 4 {T!v}.data[{index}] = {F0} | 2 {T!v}.data += {F1}
        1 {T!v}.next = None | 3 if {T!v:a}.next is not None: {T!v:a} = {T!v:a}.next""",
    "table": """
        8 {T!v}[{int}] = {int} | 3 del {T!v}[{index}] | 1 {T!v}.update({T}) | 1 {T!v}.clear()
        5 {T!v:a}[{index:k}] = {T!v:a}.get({index:k}, 0) + 1 | 1 print({T!v}.popitem())""",
    "groups": """
        5 {T!v}[{name}] = {ints} | 6 {T!v}.setdefault({name}, []).append({int})
        2 {T!v}.pop({name}, None) | 1 {T!v}.update({T}) | 2 {T!v}[{name}].append({int})""",
    "keys": """
        8 {T!v}.add({int}) | 4 {T!v}.discard({index}) | 1 {T!v}.remove({index}) | 1 {T!v} &= {T}
        1 {T!v} -= {T} | 1 {T!v} ^= {T} | 1 {T!v}.update({stream})""",
    "queue": """
        6 {T!v}.append({int}) | 4 {T!v}.appendleft({int}) | 2 {T!v}.pop() | 2 {T!v}.rotate({int})
        1 {T!v}.extendleft({ints}) | 2 {T!v}[{index}] = {int} | 1 del {T!v}[{index}]""",
}

HEADERS = {
    f"int F0 F1 {CONTAINERS}": "10 try:",
    CONTAINERS: """
        8 for {counter!n} in {range}: | 5 if {test}: | 4 {T!n} = {T}; for {counter!n} in {range}:
        2 for {int!n} in {stream}:""",
    "ints": """
        5 for {int!n} in {T}: | 2 for {counter!n}, {int!n} in enumerate({T}):
        2 while {T!v:a}:; {int!n} = {T!v:a}.pop() | 1 for {int!n}, {int!n} in zip({T}, {stream}):""",
    "rows": "8 for {ints!n} in {T}:",
    "vectors": "8 for {F1!n} in {T}:",
    "nodes": "8 for {node!n} in {T}:",
    "node": "4 for {int!n} in {T}:",
    "table": "3 for {int!n}, {int!n} in {T}.items(): | 4 for {int!n} in list({T}):",
    "groups": "8 for {ints!n} in {T}.values():",
    "keys": "4 for {int!n} in sorted({T}):",
    "queue": "3 for {int!n} in {T}: | 4 while {T!v:a}:; {int!n} = {T!v:a}.popleft()",
}

SINKS = {
    "ints rows nodes node table groups queue": "1 print($)",
    "vectors": "1 print([float(j.sum()) for j in $])",
    "keys": "1 print(sorted($))",
    "stream": "1 print(next($, None)) | 1 print(list($))",
    "action": "1 print($({int}))",
    "source": "1 print(list($({size})))",
}
