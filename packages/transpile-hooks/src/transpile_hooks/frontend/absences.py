"""Refusing, by name, a method that a class of the library lacks and CPython's has.

The type of a receiver is not known, so only names that are particular to one module are listed,
and only a program that has no other source for the name is refused.
"""

from __future__ import annotations

import ast
import re

from transpile_hooks.errors import refuse
from transpile_hooks.frontend.context import Lowering
from transpile_hooks.frontend.modules import SourceModule

ABSENT = {
    "array.array": "buffer_info byteswap fromfile fromunicode tofile tounicode",
    "asyncio.AbstractEventLoop": """
        add_reader add_signal_handler add_writer call_exception_handler call_soon_threadsafe
        connect_accepted_socket connect_read_pipe connect_write_pipe create_connection
        create_datagram_endpoint create_server create_unix_connection create_unix_server
        default_exception_handler get_debug get_exception_handler get_task_factory getaddrinfo
        getnameinfo is_closed remove_reader remove_signal_handler remove_writer run_forever
        run_in_executor sendfile set_debug set_default_executor set_exception_handler
        set_task_factory shutdown_asyncgens shutdown_default_executor sock_accept sock_connect
        sock_recv sock_recv_into sock_recvfrom sock_recvfrom_into sock_sendall sock_sendfile
        sock_sendto start_tls subprocess_exec subprocess_shell
    """,
    "asyncio.Task": "get_stack print_stack",
    "io.BytesIO": "getbuffer readinto1",
    "io.StringIO": "detach line_buffering newlines",
    "logging.Logger": "callHandlers findCaller makeRecord",
    "logging.StreamHandler": "createLock setStream",
    "memoryview": "c_contiguous f_contiguous suboffsets",
    "pprint.PrettyPrinter": "isreadable isrecursive",
    "uuid.UUID": """
        bytes_le clock_seq clock_seq_hi_variant clock_seq_low is_safe time_hi_version time_low
        time_mid urn
    """,
}
_OWNERS = {name: owner for owner, names in ABSENT.items() for name in names.split()}
_OTHER_SOURCES = r"\b(?:AttributeError|__getattr__|import_js|(?:from|import) js)\b"


def check_attribute(cx: Lowering, node: ast.Attribute) -> None:
    name, owner = node.attr, _OWNERS.get(node.attr)
    if name == "buffer":
        stream = cx.resolver.name_of(cx.scope, node.value)
        owner = stream if stream in ("sys.stdout", "sys.stderr") else None
    if owner is None or cx.scope.module.is_library or cx.scope.module.is_installed:
        return
    own = [each for each in cx.resolver.finder.modules.values() if each and not each.is_library]
    is_used = cx.program.mentions(owner.partition(".")[0])
    if is_used and not any([_may_supply(module, name) for module in own]):
        raise refuse("unknown-name", f"`{owner}.{name}` is not available", cx.span(node))


def _may_supply(module: SourceModule, name: str) -> bool:
    """Whether the module may define the attribute, get it from JavaScript, or test for it."""
    if re.search(rf"(?<![.\w]){name}\b|{_OTHER_SOURCES}", module.source.text):
        return True
    uses = [node for node in ast.walk(module.tree) if isinstance(node, ast.Attribute)]
    return any([node.attr == name and isinstance(node.ctx, ast.Store) for node in uses])
