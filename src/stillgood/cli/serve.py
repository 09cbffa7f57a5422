"""mcp."""

import click


@click.command()
def mcp() -> None:
    """Serve the MCP tools on standard input and output.

    Your agent starts this; `init` registers it.
    """
    from stillgood.mcp.server import build_server

    build_server().run("stdio")
