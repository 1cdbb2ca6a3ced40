"""Source that the tables of this folder share."""

SHOW = """
def show(items):
    for item in items:
        print(item, end=" ")
    print()
"""
BOTH = {"emit": ["extension", "bytecode"]}
