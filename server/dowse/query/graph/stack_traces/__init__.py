"""Reading frames from stack traces and test logs. Patterns are anchored or bounded, so the time is linear."""

from dowse.query.graph.stack_traces.formats import Frame
from dowse.query.graph.stack_traces.names import function_name
from dowse.query.graph.stack_traces.reading import read_traces
from dowse.query.graph.stack_traces.records import without_colours
from dowse.query.graph.stack_traces.streams import without_log_prefix

__all__ = ["Frame", "function_name", "read_traces", "without_colours", "without_log_prefix"]
