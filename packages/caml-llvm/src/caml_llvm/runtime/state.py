"""Variables that compiled code uses directly. The program defines them, near its own code."""

young_next: int = 0
young_limit: int = 0
young_start: int = 0
young_size: int = 0
stack_limit: int = 0
last_remembered: int = 0
"""A field that the write barrier has listed since the last collection."""

interrupted: int = 0
"""Whether the next poll has something to do."""
sample_at: int = 0
"""The address in the nursery of the next word that `Gc.Memprof` samples."""

exception: int = 0
"""The exception being raised, while functions return 0 in place of a value."""

# The program initialises these.
roots: int = 0
"""The addresses of the globals that hold values, ending with 0."""
apply: int = 0
"""A C function that applies a closure to one value."""
empty_array: int = 0
empty_bytes: int = 0
invalid_argument: int = 0
out_of_memory: int = 0
is_observed: int = 0
"""Whether the program can tell when a value is collected."""
last_id: int = 0
"""Of the objects and extension constructors made so far."""
